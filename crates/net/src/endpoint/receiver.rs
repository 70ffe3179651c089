//! Undoes a server's deltas, and keeps count of what has arrived.

use std::collections::VecDeque;
use std::rc::Rc;

use wigeon_core::Scratch;

use crate::PlayerId;
use crate::limits::FORMS;
use crate::step::{Change, Report, Update};
use crate::wire::{Acks, Cell, Form, Head, Header, Malformed, Notice, Reader, Record, RecordCoder};

/// More states of one entity than a server leaves unconfirmed before it gives a client up.
const MOST_STATES: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Receiver {
    pub(super) acks: Acks,
    player: PlayerId,
    forms: Vec<Form>,
    /// By slot, and oldest first: each state that the server may yet use as a baseline.
    slots: Vec<VecDeque<Past>>,
    /// Packets from before it are dropped, so none can overwrite a newer one.
    tick: u64,
}

struct Past {
    tick: u64,
    head: Rc<Head>,
    cells: Scratch<Vec<Cell>>,
}

impl Receiver {
    pub(super) fn note(&mut self, notice: &Notice) -> Result<(), Malformed> {
        match notice {
            Notice::Welcome(player) => self.player = *player,
            Notice::Level { number, .. } => (self.acks.level, self.slots) = (*number, Vec::new()),
            Notice::Form(form) if self.forms.len() < FORMS && !form.fields.is_empty() => {
                self.forms.push(form.clone());
                self.acks.forms += 1;
            }
            Notice::Form(_) | Notice::Ready(_) => return Err(Malformed),
            Notice::Players(_) | Notice::Survivors(_) => {}
        }
        Ok(())
    }

    /// What a packet changes, unless it has been overtaken.
    pub(super) fn read(&mut self, bytes: &[u8]) -> Result<Option<Update>, Malformed> {
        let mut bits = Reader::new(bytes);
        let (Header { level, sequence, tick, input, waiting }, count) = Header::read(&mut bits)?;
        let (acks, is_large) = (&mut self.acks, sequence == 0);
        acks.large_records += u64::from(is_large);
        if level != acks.level {
            return Ok(None);
        } else if !is_large {
            let shifted = |word: u64, by: u64| if by < 64 { word << by } else { 0 };
            let earlier = shifted(acks.earlier, sequence.saturating_sub(acks.sequence));
            let own_bit = shifted(1, acks.sequence.saturating_sub(sequence));
            if tick < self.tick || own_bit & !earlier == 0 {
                return Ok(None);
            }
            (acks.sequence, acks.earlier) = (acks.sequence.max(sequence), earlier | own_bit);
        }
        self.tick = self.tick.max(tick);

        let (mut update, mut coder) = (
            Update { tick, input, waiting, is_late: is_large, reports: Scratch::default() },
            RecordCoder::default(),
        );
        for _ in 0..count {
            let (slot, record) = coder.read(&mut bits)?;
            self.slots.resize_with(self.slots.len().max(slot + 1), VecDeque::new);
            self.read_record(&mut bits, slot, record, &mut update)?;
        }
        bits.finish().map(|()| Some(update))
    }

    fn read_record(
        &mut self,
        bits: &mut Reader,
        slot: usize,
        record: Record,
        update: &mut Update,
    ) -> Result<(), Malformed> {
        let pasts = &mut self.slots[slot];
        let (head, baseline) = match record {
            Record::OutOfRange | Record::Destroyed => {
                let is_destroyed = record == Record::Destroyed;
                update.reports.extend(
                    std::mem::take(pasts).back().map(|it| Report::Gone { id: it.head.id, is_destroyed }),
                );
                return Ok(());
            }
            Record::Full => (Rc::new(Head::read(bits)?), None),
            Record::Delta(age) => {
                let tick = update.tick.checked_sub(age).ok_or(Malformed)?;
                pasts.drain(..pasts.iter().position(|past| past.tick == tick).ok_or(Malformed)?);
                (pasts[0].head.clone(), Some(&pasts[0].cells))
            }
        };
        let fields = self.forms.get(head.form).ok_or(Malformed)?.fields.iter().enumerate();
        let cells = fields.map(|(index, field)| match field.sight.includes(head.owner == self.player) {
            true => field.codec.read_change(bits, baseline.map_or(&Cell::Unknown, |cells| &cells[index])),
            false => Ok(Cell::Unknown),
        });
        let cells: Scratch<Vec<_>> = cells.collect::<Result<_, _>>()?;

        let displaced = pasts.back().filter(|latest| latest.head.id != head.id);
        update.reports.extend(displaced.map(|it| Report::Gone { id: it.head.id, is_destroyed: true }));
        let latest = pasts.back().filter(|latest| Rc::ptr_eq(&latest.head, &head) || latest.head == head);
        let changed = cells
            .iter()
            .enumerate()
            .filter(|&(at, cell)| cell != latest.map_or(&Cell::Unknown, |it| &it.cells[at]));
        let changes = changed.map(|(field, cell)| Change { field, cell: cell.clone() }).collect();
        update.reports.push(Report::State {
            id: head.id,
            head: latest.is_none().then(|| (*head).clone()),
            changes,
        });
        pasts.push_back(Past { tick: update.tick, head, cells });
        if pasts.len() <= MOST_STATES { Ok(()) } else { Err(Malformed) }
    }
}
