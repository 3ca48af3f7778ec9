//! Sorts by a small whole number in linear time.

/// The items in the order of their keys, which are all below `keys`. Those with one key keep their order.
pub(super) fn counting_sort<T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    keys: usize,
    key: impl Fn(&T) -> usize,
) -> Vec<T> {
    let Some(filler) = items.clone().next() else { return Vec::new() };
    let mut slots = vec![0u32; keys + 1];
    items.clone().for_each(|item| slots[key(&item) + 1] += 1);
    (1..=keys).for_each(|key| slots[key] += slots[key - 1]);
    let mut sorted = vec![filler; slots[keys] as usize];
    items.for_each(|item| {
        let slot = &mut slots[key(&item)];
        sorted[*slot as usize] = item;
        *slot += 1;
    });
    sorted
}
