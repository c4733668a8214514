//! An arena whose entries are shared between clones until they are written.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::EntityRef;

/// Entries in the order that they were added. Ids stay valid when others are removed.
///
/// Mutable indexing copies an entry that a clone still shares, so hold on to the `&mut`.
#[derive(Clone, Debug)]
pub struct Table<K, T> {
    slots: Vec<Option<Arc<T>>>,
    key: PhantomData<K>,
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), key: PhantomData }
    }
}

impl<K: EntityRef, T: Clone> Table<K, T> {
    pub(crate) fn push(&mut self, entry: T) -> K {
        self.slots.push(Some(Arc::new(entry)));
        K::new(self.slots.len() - 1)
    }

    pub(crate) fn remove(&mut self, id: K) {
        self.slots[id.index()] = None;
    }

    /// The entry, unless it was removed.
    pub fn get(&self, id: K) -> Option<&T> {
        self.slots.get(id.index())?.as_deref()
    }

    /// A snapshot of the entry that later writes to the table do not affect.
    pub fn shared(&self, id: K) -> Arc<T> {
        self.slots[id.index()].clone().expect("the entry was removed")
    }

    /// One more than the largest id ever handed out: the length for a side table.
    pub fn id_limit(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &T)> {
        self.slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((K::new(index), slot.as_deref()?)))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = K> {
        self.iter().map(|(id, _)| id)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.slots.iter().filter_map(Option::as_deref)
    }
}

impl<K: EntityRef, T> Index<K> for Table<K, T> {
    type Output = T;

    fn index(&self, id: K) -> &T {
        self.slots[id.index()].as_deref().expect("the entry was removed")
    }
}

impl<K: EntityRef, T: Clone> IndexMut<K> for Table<K, T> {
    fn index_mut(&mut self, id: K) -> &mut T {
        Arc::make_mut(self.slots[id.index()].as_mut().expect("the entry was removed"))
    }
}
