//! Keeps a stage in step with a canvas's calls.

use crate::canvas::{Call, Figure};
use crate::paint::Painter;
use crate::stream::{ItemId, Rank, Stage};

/// Treats the nth call of each frame as one lasting item, so that a call which is the same as in
/// the last frame is not laid out, sorted or sent again.
#[derive(Default)]
pub(crate) struct CallFollower {
    last: Vec<(ItemId, i16, Figure)>,
}

impl CallFollower {
    pub(crate) fn follow(&mut self, calls: &[Call], stage: &mut Stage, painter: &mut Painter) {
        let kept = calls.len().min(self.last.len());
        self.last.drain(kept..).for_each(|(item, ..)| stage.remove(item));
        for (index, call) in calls.iter().enumerate() {
            if index >= kept {
                self.last.push((stage.add(), call.layer, call.figure.clone()));
            }
            let ((item, layer, figure), what) = (&mut self.last[index], call.figure.as_paint());
            stage.set_pose(*item, &call.pose);
            if index < kept && (*layer, &*figure) == (call.layer, &call.figure) && !what.is_stale(painter) {
                continue;
            }
            *layer = call.layer;
            *figure = match (&mut *figure, &call.figure) {
                (Figure::Text(old), Figure::Text(new)) => {
                    Figure::Text(new.saying(&new.text, std::mem::take(&mut old.text)))
                }
                (_, new) => new.clone(),
            };
            let rank = Rank::new(layer.saturating_add(what.layer()), Rank::FIRST_CALL_TIE + index as u64);
            stage.set_quads(*item, rank, painter.paint(what));
        }
    }
}
