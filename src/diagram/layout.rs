//! Where the diagram's boxes go. The font is monospaced, so text is measured in terminal columns.

use crate::explain::{Column, Node, Overview};
use crate::text::{clip, thousands, width};

pub const MARGIN: f32 = 24.0;
pub const TOP: f32 = 88.0;
pub const HEAD: f32 = 24.0;
pub const LINE: f32 = 20.0;
pub const PADDING: f32 = 10.0;
const CHARACTER: f32 = 8.5;
const MOST_COLUMNS: usize = 62;
/// The room for a reader's handwriting, in characters.
const BLANK_COLUMNS: usize = 28;
const ROW_GAP: f32 = 20.0;
const COLUMN_GAP: f32 = 44.0;
const SHUFFLE_GAP: f32 = 170.0;

pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub struct Layout {
    pub columns: Vec<Vec<Frame>>,
    /// The baseline of the first note.
    pub notes: f32,
    pub width: f32,
    pub height: f32,
}

/// SVG would collapse plain spaces, and two keys may differ in nothing else.
pub fn label(text: &str) -> String {
    clip(text, MOST_COLUMNS).replace(' ', "\u{a0}")
}

pub fn more(node: &Node) -> String {
    format!("… {} more", thousands(node.more))
}

impl Frame {
    /// The height at which arrow `n` of `all` meets this box.
    pub fn port(&self, n: usize, all: usize) -> f32 {
        let spacing = (self.height / all as f32).min(22.0);
        self.y + self.height / 2.0 + spacing * (n as f32 - (all - 1) as f32 / 2.0)
    }
}

impl Layout {
    /// The boxes of one task stand in a row, and each side of the shuffle is centred.
    pub fn new(overview: &Overview) -> Self {
        let shuffle = overview.shuffle_column().unwrap_or(overview.columns.len());
        let mapper_rows = row_heights(&overview.columns[..shuffle]);
        let reducer_rows = row_heights(&overview.columns[shuffle..]);
        let total = |rows: &[f32]| rows.iter().sum::<f32>();
        let tallest = total(&mapper_rows).max(total(&reducer_rows));

        let mut x = MARGIN - COLUMN_GAP;
        let mut columns = Vec::new();
        for (n, column) in overview.columns.iter().enumerate() {
            let rows = if n < shuffle { &mapper_rows } else { &reducer_rows };
            let width = column_width(column);
            x += if n == shuffle { SHUFFLE_GAP } else { COLUMN_GAP };
            let mut row_top = TOP + (tallest - total(rows)) / 2.0;
            let mut frames = Vec::new();
            for (node, row_height) in column.nodes.iter().zip(rows) {
                let height = node_height(node);
                let y = row_top + (row_height - ROW_GAP - height) / 2.0;
                frames.push(Frame { x, y, width, height });
                row_top += row_height;
            }
            columns.push(frames);
            x += width;
        }
        let notes = TOP + tallest + 10.0;
        Self {
            columns,
            notes,
            width: (x + MARGIN).max(900.0),
            height: notes + LINE * overview.notes.len() as f32,
        }
    }
}

fn node_height(node: &Node) -> f32 {
    let lines = node.items.len() + usize::from(node.more > 0);
    HEAD + 10.0 + LINE * lines.max(1) as f32
}

/// For each task on one side of the shuffle, its tallest box and the gap under it.
fn row_heights(columns: &[Column]) -> Vec<f32> {
    let tasks = columns.first().map_or(0, |column| column.nodes.len());
    let height = |task: usize| {
        let boxes = columns.iter().map(|column| node_height(&column.nodes[task]));
        boxes.fold(0.0, f32::max) + ROW_GAP
    };
    (0..tasks).map(height).collect()
}

fn column_width(column: &Column) -> f32 {
    let mut characters = column.name.len() + 1;
    let mut is_blank = true;
    for node in &column.nodes {
        characters = characters.max(width(&label(&node.title))).max(width(&more(node)));
        for item in &node.items {
            characters = characters.max(width(&label(&item.text)));
            is_blank &= item.text.is_empty();
        }
    }
    if is_blank {
        characters = characters.max(BLANK_COLUMNS);
    }
    characters as f32 * CHARACTER + 2.0 * PADDING
}
