//! The overview as one self-contained SVG, for slides and handouts.

mod layout;
pub mod timeline;
mod worksheet;

use svg::Document;
use svg::node::element::{Group, Path, Rectangle, Text, Title};

use crate::engine::ReducerId;
use crate::explain::{self, Limits, Node, Overview};
use crate::text::{printable, thousands};
use crate::trace::{Focus, Trace};
use layout::{Frame, HEAD, LINE, Layout, MARGIN, PADDING, label};
pub use worksheet::Blank;

/// Far more than anyone works out by hand, so an answer key is whole.
const LIMITS: Limits = Limits { tasks: 12, items: 100, items_in_column: usize::MAX, values: 100 };
/// Dark enough for text on white, and far apart for colour-blind readers.
const REDUCERS: [&str; 6] = ["#0072b2", "#a86400", "#00805e", "#a8488a", "#5b4bb7", "#4d5b00"];
/// The width of a digit in the count on an arrow.
const COUNT_CHARACTER: f32 = 6.7;
const FONTS: &str = "'DejaVu Sans Mono', Menlo, Consolas, 'Noto Sans Mono CJK SC', monospace";
const INK: &str = "#1f2933";
const GREY: &str = "#66727f";
const HIGHLIGHT: &str = "#ffe98a";

/// Which round of a chain is drawn, counted from 1.
pub struct Round {
    pub number: usize,
    pub of: usize,
}

/// With any `blanks`, this is a worksheet on one A4 page.
pub fn draw(trace: &Trace, round: Round, focus: Option<&Focus>, blanks: &[Blank]) -> String {
    let mut overview = explain::overview(trace, LIMITS, None, focus);
    let are_blank = worksheet::erase(&mut overview, blanks);
    let mut title = printable(&explain::title(trace));
    if round.of > 1 {
        title += &format!(" · round {} of {}", round.number, round.of);
    }
    let notes: Vec<&String> = overview.tasks.note.iter().chain(&overview.saving).collect();
    let layout = Layout::new(&overview, &are_blank, notes.len(), &title);
    let [width, height] = if blanks.is_empty() {
        [layout.width, layout.height].map(|pixels| pixels.to_string())
    } else {
        [layout::PAGE_WIDTH, layout::PAGE_HEIGHT].map(|length| format!("{length}mm"))
    };
    let shows_traffic = !worksheet::hides_traffic(blanks);
    let task = worksheet::task(&overview, &are_blank);
    let title_y = if task.is_some() { 36.0 } else { 56.0 };
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, layout.width, layout.height))
        .set("width", width)
        .set("height", height)
        .set("font-family", FONTS)
        .set("font-size", 14)
        .set("fill", INK)
        .add(Title::new(&title))
        .add(
            Rectangle::new()
                .set("width", layout.width)
                .set("height", layout.height)
                .set("fill", "white"),
        )
        .add(text(&title, MARGIN, title_y).set("font-size", 20).set("font-weight", "bold"))
        .add(arrows(&overview, &layout, focus.is_some() && blanks.is_empty(), shows_traffic));
    if let Some(task) = task {
        let y = title_y + 26.0;
        let name = text(worksheet::NAME_LINE, layout.width - MARGIN, y).set("text-anchor", "end");
        document = document.add(text(&task, MARGIN, y)).add(name);
    }
    for (column, frames) in overview.columns.iter().zip(&layout.columns) {
        if let Some(first) = frames.first() {
            let heading = text(column.name, first.x, layout::TOP - 14.0);
            document = document.add(heading.set("font-size", 16).set("font-weight", "bold"));
        }
        for (node, frame) in column.nodes.iter().zip(frames) {
            document = document.add(draw_node(node, frame, layout.line_width));
        }
    }
    for (n, note) in notes.iter().enumerate() {
        document =
            document.add(text(note, MARGIN, layout.notes + LINE * n as f32).set("fill", GREY));
    }
    document.to_string() + "\n"
}

fn reducer_colour(reducer: ReducerId) -> &'static str {
    REDUCERS[reducer.0 % REDUCERS.len()]
}

fn text(content: &str, x: f32, y: f32) -> Text {
    Text::new(content).set("x", x).set("y", y)
}

fn draw_node(node: &Node, frame: &Frame, line_width: usize) -> Group {
    let colour = node.reducer.map_or(GREY, reducer_colour);
    let area = |y: f32, height: f32| {
        Rectangle::new()
            .set("x", frame.x)
            .set("y", y)
            .set("width", frame.width)
            .set("height", height)
    };
    let mut group = Group::new()
        .add(area(frame.y, frame.height).set("rx", 6).set("fill", "white"))
        .add(area(frame.y, HEAD).set("rx", 6).set("fill", colour))
        .add(
            text(&label(&node.title), frame.x + PADDING, frame.y + 17.0)
                .set("fill", "white")
                .set("font-weight", "bold"),
        );
    let top = |n: usize| frame.y + HEAD + 4.0 + LINE * n as f32;
    let mut used = 0;
    for item in &node.items {
        for (n, content) in layout::lines(&item.text, line_width).iter().enumerate() {
            let indent = if n > 0 { layout::INDENT as f32 * layout::CHARACTER } else { 0.0 };
            let mut line = text(content, frame.x + PADDING + indent, top(used) + 15.0);
            if item.marked {
                group = group.add(area(top(used), LINE).set("fill", HIGHLIGHT));
                line = line.set("font-weight", "bold");
            }
            group = group.add(line.set("fill", item.reducer.map_or(INK, reducer_colour)));
            used += 1;
        }
    }
    if node.more > 0 {
        group = group
            .add(text(&layout::more(node), frame.x + PADDING, top(used) + 15.0).set("fill", GREY));
    }
    group.add(
        area(frame.y, frame.height)
            .set("rx", 6)
            .set("fill", "none")
            .set("stroke", colour)
            .set("stroke-width", 1.5),
    )
}

struct Point {
    x: f32,
    y: f32,
}

/// Straight arrows within a task, and one curve from each mapper to each reducer that it sends to.
/// Without `shows_traffic`, every mapper has a curve to every reducer, with no number on it.
fn arrows(overview: &Overview, layout: &Layout, following: bool, shows_traffic: bool) -> Group {
    let mut group = Group::new();
    let most_pairs = overview.tasks.traffic.iter().flatten().copied().max().unwrap_or(0);
    let count_width = thousands(most_pairs).len() as f32 * COUNT_CHARACTER + 8.0;
    for column in 1..overview.columns.len() {
        let sources = &overview.columns[column - 1].nodes;
        let targets = &overview.columns[column].nodes;
        let is_shuffle = overview.shuffle_column() == Some(column);
        for (from, source) in sources.iter().enumerate() {
            for (to, target) in targets.iter().enumerate() {
                let has_arrow = if is_shuffle {
                    !shows_traffic || overview.tasks.traffic[from][to] > 0
                } else {
                    from == to
                };
                if !has_arrow {
                    continue;
                }
                let left = &layout.columns[column - 1][from];
                let right = &layout.columns[column][to];
                let mut start = Point { x: left.x + left.width, y: left.port(0, 1) };
                let mut end = Point { x: right.x, y: right.port(0, 1) };
                if is_shuffle {
                    start.y = left.port(to, targets.len());
                    end.y = right.port(from, sources.len());
                }
                let mut followed = source.items.iter().filter(|item| item.marked);
                let is_on_path = followed.any(|item| !is_shuffle || item.reducer == target.reducer);
                let thickness = if following && is_on_path { 3.0 } else { 1.6 };
                let opacity = if following && !is_on_path { 0.45 } else { 1.0 };
                let colour = target.reducer.map_or(GREY, reducer_colour);
                let drawn = if is_shuffle && shows_traffic {
                    // Every curve starts to the right of all the counts, so none crosses one.
                    let pairs = thousands(overview.tasks.traffic[from][to]);
                    let count = text(&pairs, start.x + 5.0, start.y + 4.0).set("font-size", 11);
                    start.x += count_width;
                    arrow(&start, &end, colour, thickness).add(count)
                } else {
                    arrow(&start, &end, colour, thickness)
                };
                group = group.add(drawn.set("opacity", opacity));
            }
        }
    }
    group
}

fn arrow(start: &Point, end: &Point, colour: &str, thickness: f32) -> Group {
    let Point { x: x1, y: y1 } = *start;
    let Point { x: x2, y: y2 } = *end;
    let middle = x1.midpoint(x2);
    let neck = x2 - 9.0;
    let shaft = Path::new()
        .set("d", format!("M{x1} {y1}C{middle} {y1} {middle} {y2} {neck} {y2}"))
        .set("fill", "none");
    let head = Path::new().set("d", format!("M{x2} {y2}l-10 -5v10z"));
    Group::new()
        .set("fill", colour)
        .add(shaft.set("stroke", colour).set("stroke-width", thickness))
        .add(head)
}
