//! Keeps cut-outs from thinning away in small mip levels.
//!
//! Averaging pulls thin leaves and wires below the cutoff, so each level's alpha is scaled until
//! as large a share of it passes as of the top level.

/// The share of a picture whose alpha reaches a cutoff.
#[derive(Clone, Copy)]
pub(super) struct Coverage {
    cutoff: u8,
    share: f64,
}

impl Coverage {
    pub(super) fn measure(texels: &[[u8; 4]], cutoff: u8) -> Self {
        let passing = texels.iter().filter(|texel| texel[3] >= cutoff).count();
        Self { cutoff, share: passing as f64 / texels.len() as f64 }
    }

    /// Scales the alpha of `texels` so that this share of them passes.
    pub(super) fn restore(self, texels: &mut [[u8; 4]]) {
        let mut counts = [0_usize; 256];
        texels.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
        let wanted = (self.share * texels.len() as f64).round() as usize;
        if counts[usize::from(self.cutoff)..].iter().sum::<usize>() == wanted {
            return;
        }

        // The alpha of the faintest texel that must pass, and how many with just that alpha do.
        let (mut edge, mut of_edge) = (255, wanted);
        while edge > 1 && of_edge > counts[edge] {
            of_edge -= counts[edge];
            edge -= 1;
        }
        // Many texels may share that alpha, and no scale could split them. Error diffusion does.
        let mut owed = counts[edge] / 2;
        let cutoff = usize::from(self.cutoff);
        for texel in texels {
            let alpha = usize::from(texel[3]);
            let mut scaled = (alpha * cutoff / edge).min(255);
            if alpha == 255 && wanted > counts[255] {
                scaled = 255;
            } else if alpha == edge {
                owed += of_edge;
                match owed.checked_sub(counts[edge]) {
                    Some(rest) => owed = rest,
                    None => scaled = cutoff - 1,
                }
            }
            texel[3] = scaled as u8;
        }
    }
}
