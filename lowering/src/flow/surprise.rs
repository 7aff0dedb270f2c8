//! Guesses how unlikely a call is, from the branches and virtual calls on the likeliest way to it.

use super::Flow;
use super::budget::Scope;
use super::interpret::Cursor;
use super::odds::{self, Fate};
use frontend_jvm::Source;

/// More than any other way has, so that a library's ways of failing come last.
pub const BITS_OF_A_FAILURE: u32 = 1 << 16;
/// The host has usually filled its caches, or will have once it has run a few indices.
const BITS_OF_A_MISS: u32 = 10;
/// A library's code behind more guesses than this is left out.
const MOST_GUESSES: u32 = 2;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Surprise {
    /// What runs for half of the indices has 1.
    pub bits: u32,
    /// How often the way rests on a guess at which class the host sends.
    guesses: u32,
    /// The way fills a cache of the host's.
    is_miss: bool,
    /// The way can only end in a trap.
    pub is_futile: bool,
}

impl Surprise {
    /// Tells whether that changed it.
    pub fn lower_to(&mut self, other: Surprise) -> bool {
        let least = Surprise {
            bits: self.bits.min(other.bits),
            guesses: self.guesses.min(other.guesses),
            is_miss: self.is_miss && other.is_miss,
            is_futile: self.is_futile && other.is_futile,
        };
        std::mem::replace(self, least) != least
    }

    pub fn is_far_fetched(self) -> bool {
        self.guesses + if self.is_miss { MOST_GUESSES } else { 0 } > MOST_GUESSES
    }

    /// Whether few indices take the way, even if one has.
    pub fn stays_rare(self) -> bool {
        self.is_miss || self.is_futile || self.bits >= BITS_OF_A_FAILURE
    }
}

/// How a call comes to one of its targets.
#[derive(Clone, Copy)]
pub struct Choice {
    /// How many targets are about as likely, with this one.
    pub among: usize,
    pub is_guess: bool,
    /// The least surprise of the code that came by its receivers. A `hashCode` in `HashMap` is no likelier than its key.
    pub bits_of_receivers: u32,
}

impl Choice {
    pub const ONLY: Choice = Choice { among: 1, is_guess: false, bits_of_receivers: 0 };
}

impl Flow<'_> {
    /// Code that `is_expected` is as likely as the kernel's own, unless the way to it is rare.
    pub(super) fn surprise(&mut self, at: &Cursor, choice: Choice, is_expected: bool) -> Surprise {
        if self.budget.scope == Scope::Whole {
            return Surprise::default();
        }
        let (instance, is_host) = (&self.instances[at.id], self.is_host());
        let (body, before) = (&instance.body, instance.surprise);
        let odds = self.odds.entry(body.method).or_insert_with(|| odds::of_blocks(self.bodies, body))[at.point.0];
        let of_block = match body.source {
            // On the host, the JDK's members that the program names come first, and alone.
            Source::Runtime => u32::from(is_host),
            // It has few paths, and its users expect them all to work.
            Source::Jdk => odds.bits / 2,
            Source::Library if odds.fate == Fate::Fails => BITS_OF_A_FAILURE,
            Source::Library | Source::Input => odds.bits,
        };
        let is_hosts = |value| self.facts.objects(instance.facts[value]).iter().any(|object| object.is_host());
        let is_miss = !is_host && body.source >= Source::Input && odds.missed.is_some_and(is_hosts);
        let way = before.bits.saturating_add(of_block + if is_miss { BITS_OF_A_MISS } else { 0 });
        // Of many guesses most are wrong for every index, and not each for some.
        let weight = if choice.is_guess { 2 } else { 1 };
        let surprise = Surprise {
            bits: way.max(choice.bits_of_receivers).saturating_add(choice.among.ilog2() * weight),
            guesses: before.guesses + u32::from(choice.is_guess && !is_host),
            is_miss: before.is_miss || is_miss,
            is_futile: !is_host && body.source == Source::Library && odds.fate == Fate::Traps,
        };
        if is_expected && !surprise.stays_rare() { Surprise::default() } else { surprise }
    }
}
