//! The objects in a repository's packs, which gix-pack unpacks.

use std::path::{Path, PathBuf};

use git2::{ObjectFormat, ObjectType, Oid};
use gix_pack::Bundle;
use gix_pack::cache::DecodeEntry;
use gix_pack::cache::lru::MemoryCappedHashmap;
use gix_pack::data::Entry;
use gix_pack::data::decode::header::ResolvedBase;
use gix_pack::data::entry::Header;
use gix_zlib::Inflate;
use hashbrown::HashSet;

use crate::content::LOAD_LIMIT;
use crate::disk;

/// How many bytes of objects are kept for the deltas that build on them.
const CACHE_SIZE: usize = 4 << 20;
/// What is read of a mapped pack counts as our memory, in pieces of up to this size.
const PIECE_SIZE: u64 = 2 << 20;
const MAX_PIECES: usize = 8;
/// As git makes them by default.
const LONGEST_CHAIN: usize = 50;
/// A delta is unpacked with its base and its result beside it.
const MEMORY_LIMIT: usize = 3 * LOAD_LIMIT as usize;

/// For one thread. A pack that cannot be opened is reported with the inventory, and left out here.
pub struct Packs {
    folders: Vec<PathBuf>,
    hash: gix_hash::Kind,
    files: Vec<PathBuf>,
    bundles: Vec<Bundle>,
    is_one_damaged: bool,
    /// Those that have been read since their packs were mapped, as the pack's number and their own.
    pieces: HashSet<(usize, u64)>,
    inflate: Inflate,
    cache: MemoryCappedHashmap,
}

pub enum PackFault {
    Missing,
    Damaged,
}

impl Packs {
    /// `folders` are those called `objects`.
    pub fn new(folders: Vec<PathBuf>, format: ObjectFormat) -> Self {
        let hash = match format {
            ObjectFormat::Sha1 => gix_hash::Kind::Sha1,
            _ => gix_hash::Kind::Sha256,
        };
        let (files, bundles, pieces, inflate) = Default::default();
        let cache = MemoryCappedHashmap::new(CACHE_SIZE);
        Self { folders, hash, files, bundles, is_one_damaged: false, pieces, inflate, cache }
    }

    /// What an object is and how large, without unpacking it.
    pub fn header(&mut self, id: Oid) -> Result<(ObjectType, u64), PackFault> {
        let (pack, place) = self.locate(id)?;
        let Bundle { pack, index } = &self.bundles[pack];
        let entry = |place| pack.entry(index.pack_offset_at_index(place));
        let base = |id: &gix_hash::oid| {
            index.lookup(id).map(|place| entry(place).map(ResolvedBase::InPack)).transpose()
        };
        let header = entry(place).and_then(|it| pack.decode_header(it, &mut self.inflate, &base));
        let header = header.map_err(|_| PackFault::Damaged)?;
        Ok((kind_named(header.kind.as_bytes())?, header.object_size))
    }

    /// An object, unless it is larger than `limit`.
    pub fn object(
        &mut self,
        id: Oid,
        limit: u64,
    ) -> Result<Option<(ObjectType, Vec<u8>)>, PackFault> {
        // A header can lie at the end of a long chain, so it is read only if the object may be large.
        match self.unpack(id, limit.min(CACHE_SIZE as u64) as usize) {
            Ok((kind, bytes)) => Ok((bytes.len() as u64 <= limit).then_some((kind, bytes))),
            Err(_) if self.header(id)?.1 > limit => Ok(None),
            Err(_) => self.unpack(id, MEMORY_LIMIT).map(Some),
        }
    }

    fn unpack(&mut self, id: Oid, memory: usize) -> Result<(ObjectType, Vec<u8>), PackFault> {
        let ((pack, place), mut bytes) = (self.locate(id)?, Vec::new());
        let Self { bundles, inflate, cache, .. } = self;
        bundles[pack].pack.alloc_limit_bytes = Some(memory);
        let bundle = &bundles[pack];
        // gix keeps only the end of a chain, and the next object wanted is often the link before.
        if memory <= CACHE_SIZE {
            let _ = uncached_bases(bundle, place, cache).into_iter().rev().try_for_each(|base| {
                bundle
                    .pack
                    .decode_entry(base, &mut bytes, inflate, &|_, _| Ok(None), cache)
                    .map(drop)
            });
        }
        let found = bundle.get_object_by_index(place, &mut bytes, inflate, cache);
        let kind = found.map_err(|_| PackFault::Damaged)?.0.kind;
        Ok((kind_named(kind.as_bytes())?, bytes))
    }

    pub fn starting_with(&mut self, digits: &str) -> Option<Oid> {
        self.open();
        let start = gix_hash::Prefix::from_hex(digits).ok()?;
        self.bundles.iter().find_map(|Bundle { index, .. }| {
            let place = index.lookup_prefix(start, None)?.ok()?;
            Oid::from_bytes(index.oid_at_index(place).as_bytes()).ok()
        })
    }

    /// The number of the pack that has the object, and its place in that pack's index.
    fn locate(&mut self, id: Oid) -> Result<(usize, u32), PackFault> {
        let id = gix_hash::oid::try_from_bytes(id.as_bytes()).ok();
        let id = id.filter(|id| id.kind() == self.hash).ok_or(PackFault::Missing)?;
        let look = |bundles: &[Bundle]| {
            bundles.iter().enumerate().find_map(|(pack, it)| Some((pack, it.index.lookup(id)?)))
        };
        let found = look(&self.bundles).or_else(|| {
            // `git gc` may have packed it since we last looked.
            self.open();
            look(&self.bundles)
        });
        let fault = if self.is_one_damaged { PackFault::Damaged } else { PackFault::Missing };
        found.inspect(|&(pack, place)| self.make_room(pack, place)).ok_or(fault)
    }

    /// Lets go of what has been read, once that is much, by mapping those packs anew.
    fn make_room(&mut self, pack: usize, place: u32) {
        let offset = self.bundles[pack].index.pack_offset_at_index(place);
        self.pieces.insert((pack, offset / PIECE_SIZE));
        if self.pieces.len() > MAX_PIECES {
            for pack in self.pieces.drain().map(|(pack, _)| pack).collect::<HashSet<_>>() {
                let mapped = &mut self.bundles[pack].pack;
                if can_be_mapped(mapped.path())
                    && let Ok(anew) = gix_pack::data::File::at(mapped.path(), self.hash)
                {
                    *mapped = anew;
                }
            }
        }
    }

    /// Opens the packs that are there now, unless those are open already.
    fn open(&mut self) {
        let files = self.folders.iter().flat_map(|folder| disk::children(&folder.join("pack")));
        let mut files: Vec<_> = files.filter(|it| it.extension() == Some("idx".as_ref())).collect();
        files.sort();
        if files == self.files {
            return;
        }
        let is_plain =
            |index: &&PathBuf| can_be_mapped(index) && can_be_mapped(&index.with_extension("pack"));
        let opened: Vec<_> =
            files.iter().filter(is_plain).map(|it| Bundle::at(it, self.hash)).collect();
        self.is_one_damaged = opened.iter().any(Result::is_err);
        self.bundles = opened.into_iter().flatten().collect();
        self.files = files;
        self.pieces.clear();
    }
}

/// Mapping would wait for ever on a pipe, and would download a file that is in the cloud.
fn can_be_mapped(file: &Path) -> bool {
    disk::open(file).is_ok()
}

/// The deltas that an object builds on, the nearest first, as far as they are not at hand.
fn uncached_bases(bundle: &Bundle, place: u32, cache: &mut impl DecodeEntry) -> Vec<Entry> {
    let Bundle { pack, index } = bundle;
    let base_of = |entry: &Entry| match entry.header {
        Header::OfsDelta { base_distance } => {
            pack.entry(entry.checked_base_pack_offset(base_distance)?).ok()
        }
        _ => None,
    };
    let is_wanted = |entry: &Entry| {
        matches!(entry.header, Header::OfsDelta { .. })
            && cache.get(pack.id, entry.data_offset, &mut Vec::new()).is_none()
    };
    let chain = std::iter::successors(pack.entry(index.pack_offset_at_index(place)).ok(), base_of);
    chain.take_while(is_wanted).skip(1).take(LONGEST_CHAIN).collect()
}

fn kind_named(name: &[u8]) -> Result<ObjectType, PackFault> {
    str::from_utf8(name).ok().and_then(ObjectType::from_str).ok_or(PackFault::Damaged)
}
