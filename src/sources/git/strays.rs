//! Objects as they lie in a repository, with no ref to say what they are.

use std::sync::Arc;

use git2::{ObjectType, Oid};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::inventory::Dated;
use super::objects::Objects;
use super::tree::Listing;
use crate::sources::Reporter;

#[derive(Default)]
pub struct Strays {
    pub commits: Vec<Dated>,
    pub trees: Vec<Dated>,
    pub blobs: Vec<Dated>,
    /// Some could not be read, so what they would have named is left without a name.
    pub has_gaps: bool,
}

impl Strays {
    /// Sorts objects by kind, newest first.
    pub fn sort(store: Reporter, objects: &Arc<Objects>, mut all: Vec<Dated>) -> Self {
        all.sort_by_key(|object| std::cmp::Reverse((object.time, object.id)));
        let kind = |object: &Dated| {
            (!store.is_out_of_time(&objects.folder)).then(|| objects.kind(store, object.id))?
        };
        let kinds: Vec<_> = all.par_iter().map(kind).collect();
        let mut strays = Self::default();
        for (object, kind) in all.into_iter().zip(kinds) {
            match kind {
                Some(ObjectType::Commit) => strays.commits.push(object),
                Some(ObjectType::Tree) => strays.trees.push(object),
                Some(ObjectType::Blob) => strays.blobs.push(object),
                Some(_) => {}
                None => strays.has_gaps = true,
            }
        }
        strays
    }
}

/// The trees that are inside none of the others.
pub fn outermost(store: Reporter, objects: &Arc<Objects>, trees: &[Dated]) -> Vec<Dated> {
    let folders = |tree: &Dated| Listing::read(store, objects, tree.id).unwrap_or_default().folders;
    let inner: Vec<Oid> = trees.par_iter().flat_map_iter(folders).collect();
    let inner: HashSet<_> = inner.into_iter().collect();
    trees.iter().copied().filter(|tree| !inner.contains(&tree.id)).collect()
}
