//! The network in floating point, and how it is fitted: by AdamW, to the cross-entropy of its value.

use std::array::from_fn;

use crate::base::rng::Rng;
use crate::board::cpu::with_cpu;
use crate::games::network::{Features, HEAD, HIDDEN, LANES, ONE};

/// No weight is further from 0, so that no sum of integers overflows.
const MAX_WEIGHT: f32 = 4.0;
const WEIGHT_DECAY: f32 = 0.05;
/// Far larger than is usual, so that a rare feature's weights move slowly.
const EPSILON: f32 = 0.3;

type Row = [f32; LANES];

/// One side's features, each with the times that it counts.
#[derive(Default)]
pub(super) struct Listed(pub Vec<[u16; 2]>);

impl Features for Listed {
    fn add_times(&mut self, feature: usize, times: u32) {
        self.0.extend((times > 0).then_some([feature as u16, times as u16]));
    }
}

/// A position, and the value that it should have for the side to act.
pub(super) struct Sample {
    pub sides: [Listed; 2],
    pub target: f32,
}

pub(super) struct Model {
    /// In the order of the integer network's.
    rows: Vec<Row>,
    gradients: Vec<Row>,
    /// The gradients' running means, and those of their squares.
    moments: Vec<[Row; 2]>,
    steps: u32,
}

/// What the layers make of a sample.
struct Activity {
    sums: [Row; 2],
    hidden: [f32; HIDDEN],
    value: f32,
}

#[inline(always)]
fn add(row: &mut Row, other: &Row, times: f32) {
    *row = from_fn(|lane| row[lane] + other[lane] * times);
}

#[inline(always)]
fn clipped(row: &Row) -> Row {
    from_fn(|lane| row[lane].clamp(0.0, 1.0))
}

#[inline(always)]
fn slope(sum: f32) -> f32 {
    if sum > 0.0 && sum < 1.0 { 1.0 } else { 0.0 }
}

impl Model {
    pub fn new(features: usize, rng: &mut Rng) -> Self {
        let mut noise = |size: f32| from_fn(|_| size * (2.0 * rng.unit() as f32 - 1.0));
        let mut rows: Vec<Row> = (0..features + HEAD)
            .map(|row| noise(if row < features { 0.02 } else { 0.2 }))
            .collect();
        // Every unit starts within its range, and the value at 0.
        for row in &mut rows[..features] {
            *row = from_fn(|lane| if lane == 0 { 0.0 } else { row[lane] + 0.003 });
        }
        rows[features + HEAD - 1] = from_fn(|lane| if lane < HIDDEN { 0.4 } else { 0.0 });
        let (gradients, moments) =
            (vec![[0.0; LANES]; rows.len()], vec![[[0.0; LANES]; 2]; rows.len()]);
        Self { rows, gradients, moments, steps: 0 }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.rows.as_flattened().iter();
        weights.flat_map(|weight| ((weight * ONE as f32).round() as i16).to_le_bytes()).collect()
    }

    #[inline(always)]
    fn forward(&self, sample: &Sample) -> Activity {
        let (head, mut sums) = (&self.rows[self.rows.len() - HEAD..], [[0.0; LANES]; 2]);
        for (sum, side) in sums.iter_mut().zip(&sample.sides) {
            for &[feature, times] in &side.0 {
                add(sum, &self.rows[usize::from(feature)], times.into());
            }
        }
        let ([ours, theirs], last) = ([clipped(&sums[0]), clipped(&sums[1])], &head[HEAD - 1]);
        let (mut hidden, mut output) = ([0.0; HIDDEN], (sums[0][0] - sums[1][0]) / 2.0);
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            let terms: Row = from_fn(|lane| {
                ours[lane] * head[2 * unit][lane] + theirs[lane] * head[2 * unit + 1][lane]
            });
            let eighths: [f32; 8] =
                from_fn(|at| terms[at] + terms[at + 8] + terms[at + 16] + terms[at + 24]);
            *hidden = last[unit] + eighths.iter().sum::<f32>();
            output += hidden.clamp(0.0, 1.0) * last[HIDDEN + unit];
        }
        Activity { sums, hidden, value: libm::tanhf(output) }
    }

    /// The square of the difference from the target.
    pub fn error(&self, sample: &Sample) -> f32 {
        let difference = self.forward(sample).value - sample.target;
        difference * difference
    }

    #[inline(always)]
    fn backward(&mut self, sample: &Sample) {
        let (Activity { sums, hidden, value }, head) =
            (self.forward(sample), self.rows.len() - HEAD);
        let (error, last, inputs) =
            (value - sample.target, head + HEAD - 1, [clipped(&sums[0]), clipped(&sums[1])]);
        let mut blames = [[0.0; LANES]; 2];
        for (unit, hidden) in hidden.into_iter().enumerate() {
            let blame = error * self.rows[last][HIDDEN + unit] * slope(hidden);
            self.gradients[last][HIDDEN + unit] += error * hidden.clamp(0.0, 1.0);
            self.gradients[last][unit] += blame;
            for side in 0..2 {
                add(&mut self.gradients[head + 2 * unit + side], &inputs[side], blame);
                add(&mut blames[side], &self.rows[head + 2 * unit + side], blame);
            }
        }
        for (side, sign) in [0.5, -0.5].into_iter().enumerate() {
            let mut blame: Row = from_fn(|lane| blames[side][lane] * slope(sums[side][lane]));
            blame[0] += sign * error;
            for &[feature, times] in &sample.sides[side].0 {
                add(&mut self.gradients[usize::from(feature)], &blame, times.into());
            }
        }
    }

    /// Takes one step on a batch.
    pub fn fit<'a>(&mut self, batch: impl Iterator<Item = &'a Sample>, rate: f32) {
        self.steps += 1;
        let warmth = 1.0 - libm::powf(0.999, self.steps as f32);
        with_cpu!(|_cpu| {
            for sample in batch {
                self.backward(sample);
            }
            for ((row, gradient), [mean, square]) in
                self.rows.iter_mut().zip(&mut self.gradients).zip(&mut self.moments)
            {
                for lane in 0..LANES {
                    // The tiny terms keep an unused weight's moments from the slow, subnormal floats.
                    mean[lane] = 0.9 * mean[lane] + 0.1 * gradient[lane] + 1e-20;
                    square[lane] =
                        0.999 * square[lane] + 0.001 * gradient[lane] * gradient[lane] + 1e-20;
                    let step = mean[lane] / ((square[lane] / warmth).sqrt() + EPSILON)
                        + WEIGHT_DECAY * row[lane];
                    row[lane] = (row[lane] - rate * step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                }
                *gradient = [0.0; LANES];
            }
        });
    }
}
