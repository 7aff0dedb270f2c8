//! A map whose entries last while a walk stays under the dominator that made them.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use ssa::Block;
use ssa::analysis::Dominators;
use std::hash::Hash;

pub struct ScopedMap<K, V> {
    entries: FxHashMap<K, V>,
    /// The depth of each insertion, and what it displaced.
    log: Vec<(u32, K, Option<V>)>,
    depth: u32,
}

impl<K, V> Default for ScopedMap<K, V> {
    fn default() -> Self {
        ScopedMap { entries: FxHashMap::default(), log: Vec::new(), depth: 0 }
    }
}

impl<K: Hash + Eq + Clone, V> ScopedMap<K, V> {
    /// Opens a scope, and closes all that are as deep or deeper.
    pub fn enter(&mut self, depth: u32) {
        self.depth = depth;
        while let Some((_, key, displaced)) = self.log.pop_if(|entry| entry.0 >= depth) {
            match displaced {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key)
    }

    pub fn insert(&mut self, key: K, value: V) {
        let displaced = self.entries.insert(key.clone(), value);
        self.log.push((self.depth, key, displaced));
    }
}

/// The dominator tree in preorder, with each block's depth.
pub fn scopes(dominators: &Dominators) -> impl Iterator<Item = (Block, u32)> {
    let mut depths = SecondaryMap::with_capacity(dominators.preorder().len());
    dominators.preorder().iter().map(move |&block| {
        depths[block] = dominators.parent(block).map_or(0, |parent| depths[parent] + 1);
        (block, depths[block])
    })
}
