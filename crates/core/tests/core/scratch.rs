//! Buffers that are used again.

use wigeon_core::Scratch;

#[test]
fn a_scratch_starts_empty_with_the_memory_of_an_earlier_one_unless_that_was_huge() {
    let first: Scratch<Vec<u32>> = (0..100).collect();
    let memory = first.as_ptr();
    assert_eq!(Scratch::<Vec<u32>>::default().capacity(), 0);
    drop(first);
    let mut second = Scratch::<Vec<u32>>::default();
    assert_eq!((second.len(), second.as_ptr()), (0, memory));

    second.resize(1 << 20, 0);
    drop(second);
    assert_eq!(Scratch::<Vec<u32>>::default().capacity(), 0);
}
