use std::collections::VecDeque;

/// Appends, dropping the oldest beyond `most`.
pub(crate) fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(item);
}
