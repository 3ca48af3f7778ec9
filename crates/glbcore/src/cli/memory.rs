//! Keeps the models that a folder run has in hand within a memory bound.

use crate::document::Document;
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};

/// Voxel grids and frame buffers, which do not grow with the model.
const FIXED_BYTES: usize = 64 << 20;
/// The hungriest tool's working data for each byte of unpacked mesh and keys.
const WORKING_FACTOR: usize = 30;
/// The file, its JSON and what is unpacked from it.
const READING_FACTOR: usize = 3;

pub(super) fn to_read(model: &Path) -> usize {
    model.metadata().map_or(0, |it| it.len() as usize).saturating_mul(READING_FACTOR)
}

pub(super) fn to_work_on(document: &Document) -> usize {
    let sizes = document.images.iter().filter_map(|image| image.dimensions());
    let texels: usize = sizes.map(|(width, height)| width as usize * height as usize).sum();
    FIXED_BYTES + document.unpacked_bytes() * WORKING_FACTOR + texels * size_of::<u32>()
}

pub(super) struct Memory {
    bound: usize,
    reserved: Mutex<usize>,
    released: Condvar,
    /// Held while waiting, so that small models cannot starve a large one.
    queue: Mutex<()>,
}

pub(super) struct Reservation<'a>(&'a Memory, usize);

impl Memory {
    pub fn new(bound: usize) -> Self {
        Self { bound, reserved: Mutex::new(0), released: Condvar::new(), queue: Mutex::new(()) }
    }

    /// Waits for room. A need above the bound waits until it is alone.
    pub fn reserve(&self, bytes: usize) -> Reservation<'_> {
        let _turn = self.queue.lock();
        let reserved = self.reserved.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |reserved: &mut usize| *reserved > 0 && reserved.saturating_add(bytes) > self.bound;
        *self.released.wait_while(reserved, is_full).unwrap_or_else(PoisonError::into_inner) += bytes;
        Reservation(self, bytes)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.0.reserved.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    #[test]
    fn holders_stay_within_the_bound_and_an_oversized_one_runs_alone() {
        let (memory, held) = (&Memory::new(10), &AtomicUsize::new(0));
        std::thread::scope(|scope| {
            for need in [4, 4, 4, 7, 25] {
                scope.spawn(move || {
                    for _ in 0..20 {
                        let _reservation = memory.reserve(need);
                        let others = held.fetch_add(need, SeqCst);
                        std::thread::yield_now();
                        held.fetch_sub(need, SeqCst);
                        assert!(others == 0 || others + need <= 10);
                    }
                });
            }
        });
    }
}
