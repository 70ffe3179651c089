//! A counting semaphore, for cores and for memory.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

pub(super) struct Budget {
    total: u64,
    free: Mutex<u64>,
    freed: Condvar,
}

/// A share of a budget, given back on drop.
pub(super) struct Share {
    budget: Arc<Budget>,
    amount: u64,
}

impl Budget {
    pub(super) fn new(total: u64) -> Arc<Self> {
        Arc::new(Self { total, free: Mutex::new(total), freed: Condvar::new() })
    }

    /// Waits until `amount` is free. More than there is takes all there is.
    pub(super) fn take(self: &Arc<Self>, amount: u64) -> Share {
        let amount = amount.min(self.total);
        let mut free = self.free.lock();
        self.freed.wait_while(&mut free, |free| *free < amount);
        *free -= amount;
        Share { budget: self.clone(), amount }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        *self.budget.free.lock() += self.amount;
        self.budget.freed.notify_all();
    }
}
