//! The parts of a transcript's records that can say something about a file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::agents::Patch;
use crate::sources::json_lines::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub timestamp: Option<Timestamp>,
    #[serde(borrow)]
    pub cwd: Option<Text<'a>>,
    pub version: Option<Text<'a>>,
    pub uuid: Option<Text<'a>>,
    pub session_id: Option<Text<'a>>,
    /// A fork copies records under its own id, and leaves this one as it was.
    #[serde(rename = "session_id")]
    pub first_session_id: Option<Text<'a>>,
    pub message: Option<Message<'a>>,
    pub tool_use_result: Option<Shape<'a, IgnoredAny, ToolResult<'a>>>,
    pub attachment: Option<&'a RawValue>,
    pub snapshot: Option<&'a RawValue>,
    pub tracking_path: Option<String>,
    pub backup: Option<TrackedFile>,
    /// The client wrote this in the user's name.
    #[serde(default)]
    pub is_meta: bool,
    #[serde(default)]
    pub is_compact_summary: bool,
    /// It is a subagent's.
    pub is_sidechain: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    User,
    Assistant,
    Attachment,
    FileHistorySnapshot,
    FileHistoryDelta,
    /// Several of these repeat a call's input, which proves nothing.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub content: Option<Shape<'a, Block<'a>, IgnoredAny>>,
}

/// A call (`id`, `name`, `input`), its result (`tool_use_id`, `content`), or talk.
#[derive(Default, Deserialize)]
pub struct Block<'a> {
    #[serde(borrow)]
    pub id: Option<Text<'a>>,
    pub name: Option<Text<'a>>,
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<Text<'a>>,
    pub content: Option<Text<'a>>,
    pub is_error: Option<bool>,
    pub text: Option<Text<'a>>,
}

/// What any of the tools that touch files is asked to do.
#[derive(Deserialize)]
pub struct Input<'a> {
    #[serde(borrow)]
    pub file_path: Option<Text<'a>>,
    pub content: Option<Text<'a>>,
    pub old_string: Option<Text<'a>>,
    pub new_string: Option<Text<'a>>,
    pub replace_all: Option<&'a RawValue>,
    pub offset: Option<IgnoredAny>,
    pub limit: Option<IgnoredAny>,
    pub command: Option<Text<'a>>,
    pub path: Option<Text<'a>>,
    #[serde(rename = "-n")]
    pub line_numbers: Option<&'a RawValue>,
    #[serde(rename = "-o")]
    pub only_matching: Option<IgnoredAny>,
}

/// What any of those tools says that it did.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ToolResult<'a> {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The change was held for review and did not reach the disk.
    pub staged: bool,
    #[serde(borrow)]
    pub file: Option<ReadFile<'a>>,
    pub file_path: Option<String>,
    pub content: Option<String>,
    /// Missing for a long file as well as for a new one.
    #[serde(alias = "originalFileContents", alias = "original_file")]
    pub original_file: Option<String>,
    pub structured_patch: Option<Patch>,
    pub old_string: Option<String>,
    pub new_string: Option<String>,
    pub replace_all: bool,
    #[serde(rename = "notebook_path")]
    pub notebook_path: Option<String>,
    #[serde(rename = "updated_file")]
    pub updated_file: Option<String>,
    pub error: Option<String>,
    pub filenames: Vec<String>,
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    pub interrupted: bool,
    pub is_image: bool,
    pub background_task_id: Option<IgnoredAny>,
    /// The command failed in a way that the client takes for an answer, as grep does.
    pub return_code_interpretation: Option<IgnoredAny>,
    pub persisted_output_path: Option<String>,
    pub persisted_output_size: Option<u64>,
    pub stale_read_file_state_hint: Option<String>,
    pub bash_edit_diff: Option<BashDiff>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ReadFile<'a> {
    pub file_path: Option<String>,
    pub content: Option<String>,
    pub start_line: usize,
    pub total_lines: Option<usize>,
    pub truncated_by_token_cap: bool,
    #[serde(borrow)]
    pub base64: Option<Text<'a>>,
    pub original_size: Option<usize>,
    pub cells: Option<Vec<Cell>>,
}

#[derive(Deserialize)]
pub struct Cell {
    pub source: String,
}

/// What a shell command changed in a git work tree. Only a few small files come with hunks.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BashDiff {
    pub files: Vec<DiffedFile>,
    pub changed_files: Vec<String>,
    pub created_files: Vec<String>,
    pub deleted_files: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DiffedFile {
    pub file_path: String,
    pub hunks: Patch,
    pub created: bool,
    pub deleted: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub filename: Option<String>,
    #[serde(borrow)]
    pub content: Option<Shape<'a, IgnoredAny, ToolResult<'a>>>,
    pub snippet: Option<Text<'a>>,
    pub reread_entry: Option<Reread>,
    pub prompt: Option<Shape<'a, Block<'a>, IgnoredAny>>,
    pub command_mode: Option<String>,
    #[serde(default)]
    pub is_meta: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reread {
    /// In UTF-16 units.
    pub content_length: Option<usize>,
}

/// Every file that the session has edited so far. Most entries repeat those of the last table.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Table<'a> {
    #[serde(borrow)]
    pub tracked_file_backups: HashMap<Key<'a>, &'a RawValue, hashbrown::DefaultHashBuilder>,
}

/// It is copied only if it has an escape.
#[derive(PartialEq, Eq, Hash, Deserialize)]
pub struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TrackedFile {
    /// Missing if there was no file to copy.
    pub backup_file_name: Option<String>,
    pub backup_time: Timestamp,
    pub real_parent_dir: Option<String>,
}

/// A value whose type varies. Unlike an untagged enum, it is read in one pass and can borrow.
pub enum Shape<'a, Item, Object> {
    Text(Cow<'a, str>),
    List(Vec<Item>),
    Object(Object),
}

impl<'a> Shape<'a, Block<'a>, IgnoredAny> {
    pub fn blocks(&self) -> &[Block<'a>] {
        if let Self::List(blocks) = self { blocks } else { &[] }
    }

    /// The words of a message.
    pub fn texts(&self) -> Vec<Cow<'_, str>> {
        match self {
            Self::Text(text) => vec![Cow::Borrowed(text)],
            _ => self.blocks().iter().filter_map(|block| block.text?.get()).collect(),
        }
    }
}

impl<'de: 'a, 'a, Item, Object> Deserialize<'de> for Shape<'a, Item, Object>
where
    Item: Deserialize<'de>,
    Object: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(std::marker::PhantomData))
    }
}

struct ShapeVisitor<T>(std::marker::PhantomData<T>);

impl<'de: 'a, 'a, Item, Object> Visitor<'de> for ShapeVisitor<Shape<'a, Item, Object>>
where
    Item: Deserialize<'de>,
    Object: Deserialize<'de>,
{
    type Value = Shape<'a, Item, Object>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, a list or an object")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Shape::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Shape::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        Object::deserialize(MapAccessDeserializer::new(object)).map(Shape::Object)
    }
}
