//! Chooses the parameters and results to split into fields: those that a new object reaches, and whose users want only
//! fields that never change.
//!
//! One that also escapes can be split if the object is *boxed* again where it escapes. That keeps identity only if, on
//! every path, each reference to an object that was never allocated is handed on to be boxed at most once.

use super::live_range::live_in;
use super::survey::{Fields, Map, Reference, Survey};
use crate::calls::flows::{Flows, Node};
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::analysis::Predecessors;
use ssa::{FieldRef, FuncId, Module, Position, TypeName};

const MOST_FIELDS: usize = 12;
/// Of a function's parameters, or of its results.
const LONGEST_SIGNATURE: usize = 32;
const MOST_ATTEMPTS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boxing {
    Never,
    WhereItEscapes,
}

/// What stands for a reference: whether it is not null, these fields, and, if it may be boxed, the object itself
/// where there already is one.
pub struct Layout {
    pub fields: Vec<FieldRef>,
    /// The fields that are read; the others only serve to box it.
    pub loads: Fields,
    pub boxed: Option<Recipe>,
}

/// How to make an object of a class.
#[derive(Clone)]
pub struct Recipe {
    pub class: TypeName,
    pub position: Position,
    pub stores: Fields,
}

pub struct Layouts {
    pub split: Map<Node, Layout>,
    /// The allocations that are passed as fields alone.
    pub seeds: FxHashSet<Node>,
}

pub fn choose_layouts(module: &Module, flows: &Flows, survey: &Survey, boxing: Boxing) -> Option<Layouts> {
    let mut chooser =
        Chooser { module, flows, survey, excluded: FxHashSet::default(), predecessors: FxHashMap::default() };
    for (&node, reference) in &survey.references {
        let function = &module.functions[reference.function];
        let is_hopeless = match reference.home {
            Some(home) if survey.allocations.contains_key(&node) => reference.escapes.contains(&home),
            Some(home) if home == function.entry() => {
                function.params().len() > LONGEST_SIGNATURE || reference.is_type_tested
            }
            Some(_) => reference.is_type_tested,
            None => function.results.len() > LONGEST_SIGNATURE,
        };
        chooser.excluded.extend(is_hopeless.then_some(node));
    }
    (0..MOST_ATTEMPTS).find_map(|_| chooser.attempt(boxing)).filter(|layouts| !layouts.split.is_empty())
}

struct Chooser<'a> {
    module: &'a Module,
    flows: &'a Flows,
    survey: &'a Survey,
    excluded: FxHashSet<Node>,
    predecessors: FxHashMap<FuncId, Predecessors>,
}

/// A node that a seed reaches.
struct Reached {
    /// None if seeds of several classes do.
    class: Option<TypeName>,
    loads: Fields,
    escapes: bool,
}

impl Chooser<'_> {
    /// Gives nothing if it had to exclude more nodes.
    fn attempt(&mut self, boxing: Boxing) -> Option<Layouts> {
        let survey = self.survey;
        let seeds: Vec<Node> =
            survey.allocations.keys().copied().filter(|seed| !self.excluded.contains(seed)).collect();
        let mut reached = self.reach(&seeds);
        self.gather_demands(&mut reached);
        let recipes = recipes(survey, &seeds);
        // A node that only escapes gains nothing by being split.
        reached.retain(|_, node| !node.escapes || !node.loads.0.is_empty());

        let excluded_before = self.excluded.len();
        let mut split = Map::default();
        for (&node, Reached { class, loads, escapes }) in &reached {
            let boxed =
                class.filter(|_| *escapes && boxing == Boxing::WhereItEscapes).map(|class| recipes[&class].clone());
            let mut fields = loads.clone();
            boxed.iter().for_each(|recipe| _ = fields.add_all(&recipe.stores));
            if fields.0.len() > MOST_FIELDS || (*escapes && !(boxed.is_some() && self.is_linear(node, &reached))) {
                self.excluded.insert(node);
            }
            split.insert(node, Layout { fields: fields.0.into_keys().collect(), loads: loads.clone(), boxed });
        }
        for &seed in seeds.iter().filter(|_| boxing == Boxing::WhereItEscapes) {
            let may_be_boxed = self.flows.targets(seed).iter().any(|to| reached.get(to).is_some_and(|to| to.escapes));
            if may_be_boxed && !self.is_linear(seed, &reached) {
                self.excluded.insert(seed);
            }
        }
        (self.excluded.len() == excluded_before).then(|| Layouts { split, seeds: seeds.into_iter().collect() })
    }

    fn reach(&self, seeds: &[Node]) -> Map<Node, Reached> {
        let mut reached: Map<Node, Reached> = Map::default();
        let mut pending: Vec<_> = seeds.iter().map(|seed| (*seed, Some(self.survey.allocations[seed].class))).collect();
        while let Some((node, class)) = pending.pop() {
            for &target in self.flows.targets(node).iter().filter(|target| !self.excluded.contains(target)) {
                match reached.get_mut(&target) {
                    None => {
                        let Reference { loads, escapes, .. } = &self.survey.references[&target];
                        let flows_out = self.flows.targets(target).iter().any(|next| self.excluded.contains(next));
                        let escapes = flows_out || !escapes.is_empty();
                        reached.insert(target, Reached { class, loads: loads.clone(), escapes });
                        pending.push((target, class));
                    }
                    Some(known) if known.class.is_some() && known.class != class => {
                        known.class = None;
                        pending.push((target, None));
                    }
                    Some(_) => {}
                }
            }
        }
        reached
    }

    /// Makes each node want what those that it flows into want.
    fn gather_demands(&self, reached: &mut Map<Node, Reached>) {
        let mut pending: Vec<Node> = reached.keys().copied().collect();
        while let Some(node) = pending.pop() {
            let (loads, escapes) = (reached[&node].loads.clone(), reached[&node].escapes);
            for source in self.flows.sources(node) {
                let Some(earlier) = reached.get_mut(source) else { continue };
                if earlier.loads.add_all(&loads) | (escapes && !std::mem::replace(&mut earlier.escapes, true)) {
                    pending.push(*source);
                }
            }
        }
    }

    /// Whether no path has two uses of the node that need the object itself.
    fn is_linear(&mut self, node: Node, reached: &Map<Node, Reached>) -> bool {
        let reference = &self.survey.references[&node];
        let Some(home) = reference.home else { return true };
        let function = &self.module.functions[reference.function];
        let handed_on = reference.flows.iter().filter(|(_, to)| reached.get(to).is_none_or(|to| to.escapes));
        let mut uses: Vec<_> = reference.escapes.iter().copied().chain(handed_on.map(|flow| flow.0)).collect();
        uses.sort();
        let predecessors = self.predecessors.entry(reference.function).or_insert_with(|| Predecessors::new(function));
        let live = live_in(predecessors, home, uses.iter().copied());
        uses.windows(2).all(|pair| pair[0] != pair[1])
            && uses
                .iter()
                .flat_map(|&block| function.blocks[block].terminator.edges())
                .all(|edge| !live.contains(&edge.target))
    }
}

fn recipes(survey: &Survey, seeds: &[Node]) -> Map<TypeName, Recipe> {
    let mut recipes: Map<TypeName, Recipe> = Map::default();
    for allocation in seeds.iter().map(|seed| &survey.allocations[seed]) {
        let (class, position) = (allocation.class, allocation.position.clone());
        let recipe = recipes.entry(class).or_insert(Recipe { class, position, stores: Fields::default() });
        recipe.stores.add_all(&allocation.initialized);
    }
    recipes
}
