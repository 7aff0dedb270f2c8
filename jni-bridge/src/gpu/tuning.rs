//! Decides, from the times of a kernel's launches, whether to compile it for their numbers, and whether that won.

use std::time::Duration;

const TRIALS: usize = 3;
/// The specialised code must take at most this share of the time.
const WORTHWHILE: f64 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    General,
    Special,
}

#[derive(Default)]
pub struct Tuning {
    /// The last launch's words, each with how long the kernel has run since it changed.
    words: Vec<(u64, Duration)>,
    spent: Duration,
    /// For each side, the seconds that an index took in the launches that both could have served.
    trials: [Vec<f64>; 2],
}

impl Tuning {
    pub fn watch(&mut self, words: &[u64]) {
        self.words.resize(words.len(), Default::default());
        for (held, &word) in self.words.iter_mut().zip(words).filter(|(held, word)| held.0 != **word) {
            *held = (word, Duration::ZERO);
        }
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent += time;
        self.words.iter_mut().for_each(|held| held.1 += time);
    }

    pub fn has_spent(&self, time: Duration) -> bool {
        self.spent >= time
    }

    /// The words that have stood for half of the time. Wider ones are mostly addresses, which gain nothing.
    pub fn constants(&self) -> Vec<Option<u64>> {
        let is_steady = |&&(word, held): &&(u64, Duration)| word <= u32::MAX.into() && 2 * held >= self.spent;
        self.words.iter().map(|held| Some(held).filter(is_steady).map(|held| held.0)).collect()
    }

    pub fn record(&mut self, side: Side, time: Duration, indices: u32) {
        if self.next_trial().is_some() {
            self.trials[side as usize].push(time.as_secs_f64() / f64::from(indices));
        }
    }

    /// The sides take turns, so that work which drifts favours neither.
    pub fn next_trial(&self) -> Option<Side> {
        let [general, special] = self.trials.each_ref().map(Vec::len);
        (general.min(special) < TRIALS).then_some(if special <= general { Side::Special } else { Side::General })
    }

    pub fn winner(&self) -> Side {
        let [general, special] = self.trials.each_ref().map(|times| times.iter().copied().fold(f64::MAX, f64::min));
        if special <= WORTHWHILE * general { Side::Special } else { Side::General }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn only_small_steady_words_become_constants() {
        let mut tuning = Tuning::default();
        for step in 0..8 {
            assert!(!tuning.has_spent(8 * SECOND));
            tuning.watch(&[1 << 40, 4096, step, if step < 2 { 7 } else { 9 }]);
            tuning.spend(SECOND);
        }
        assert!(tuning.has_spent(8 * SECOND));
        assert_eq!(tuning.constants(), [None, Some(4096), None, Some(9)]);
    }

    #[test]
    fn the_faster_side_wins() {
        for (special_millis, winner) in [(800, Side::Special), (995, Side::General), (1200, Side::General)] {
            let (mut tuning, mut launches) = (Tuning::default(), 0);
            while let Some(side) = tuning.next_trial() {
                let millis = if side == Side::Special { special_millis } else { 1000 };
                tuning.record(side, Duration::from_millis(millis), 100);
                launches += 1;
            }
            assert_eq!((tuning.winner(), launches), (winner, 2 * TRIALS));
        }
    }
}
