//! Curves and gradients, sampled for the shader. Members with equal ones share the samples.

use bytemuck::{Pod, Zeroable};
use half::f16;
use wigeon_particles::{Curve, Gradient};

use crate::stream::{Mirror, premultiplied};

/// In a life, and in a row of the texture.
const SAMPLES: usize = 256;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Sample {
    color: [f16; 4],
    /// Here and at the next sample, since steps in size would show.
    sizes: [f32; 2],
}

struct Life {
    size: Curve,
    color: Gradient,
    used_in: u64,
}

pub(super) struct Lives {
    pub(super) samples: Mirror<Sample>,
    rows: Vec<Life>,
    frame: u64,
}

impl Lives {
    pub(super) fn new(samples: Mirror<Sample>) -> Self {
        Self { samples, rows: Vec::new(), frame: 0 }
    }

    pub(super) fn begin_frame(&mut self) {
        self.frame += 1;
    }

    /// The row that has these, which is most `likely` the one that had them before.
    pub(super) fn find(&mut self, likely: usize, size: &Curve, color: &Gradient) -> usize {
        let has_them = |life: &Life| (&life.size, &life.color) == (size, color);
        let found = self.rows.get(likely).is_some_and(has_them).then_some(likely);
        let row =
            found.or_else(|| self.rows.iter().position(has_them)).unwrap_or_else(|| self.sample(size, color));
        self.rows[row].used_in = self.frame;
        row
    }

    fn sample(&mut self, size: &Curve, color: &Gradient) -> usize {
        let life = Life { size: size.clone(), color: color.clone(), used_in: self.frame };
        let row = self.rows.iter().position(|life| life.used_in + 1 < self.frame).unwrap_or(self.rows.len());
        match self.rows.get_mut(row) {
            Some(unused) => *unused = life,
            None => self.rows.push(life),
        }
        self.samples.resize(self.rows.len() * SAMPLES);
        for index in 0..SAMPLES {
            *self.samples.write(row * SAMPLES + index) = Sample {
                color: premultiplied(color.sample(index as f32 / (SAMPLES - 1) as f32)).map(f16::from_f32),
                sizes: [index, index + 1].map(|index| size.sample(index as f32 / SAMPLES as f32)),
            };
        }
        row
    }
}
