//! The overview as one self-contained SVG, for slides and handouts.

mod layout;

use svg::Document;
use svg::node::element::{Group, Path, Rectangle, Text, Title};

use crate::engine::ReducerId;
use crate::explain::{self, Node, Overview};
use crate::text::{printable, thousands};
use crate::trace::{Focus, Phase, Trace};
use layout::{Frame, HEAD, LINE, Layout, MARGIN, PADDING, label};

const MOST_TASKS: usize = 6;
const MOST_LINES: usize = 16;
/// Dark enough for text on white, and far apart for colour-blind readers.
const REDUCERS: [&str; 6] = ["#0072b2", "#c44e00", "#00805e", "#a8488a", "#5b4bb7", "#8a6d00"];
const INK: &str = "#1f2933";
const GREY: &str = "#66727f";
const HIGHLIGHT: &str = "#ffe98a";

/// With `blank`, what the reducers make is left for the reader to fill in.
pub fn draw(trace: &Trace, focus: Option<&Focus>, blank: bool) -> String {
    let mut overview = explain::overview(trace, MOST_TASKS, MOST_LINES, None, focus);
    for column in &mut overview.columns {
        if blank && column.made_by >= Phase::Shuffle {
            erase(&mut column.nodes);
        }
    }
    let layout = Layout::new(&overview);
    let title = printable(&explain::title(trace));
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, layout.width, layout.height))
        .set("width", layout.width)
        .set("height", layout.height)
        .set(
            "font-family",
            "'DejaVu Sans Mono', Menlo, Consolas, 'Noto Sans Mono CJK SC', monospace",
        )
        .set("font-size", 14)
        .set("fill", INK)
        .add(Title::new(&title))
        .add(
            Rectangle::new()
                .set("width", layout.width)
                .set("height", layout.height)
                .set("fill", "white"),
        )
        .add(text(&title, MARGIN, 36.0).set("font-size", 20).set("font-weight", "bold"))
        .add(arrows(&overview, &layout, focus.is_some()));
    for (column, frames) in overview.columns.iter().zip(&layout.columns) {
        if let Some(first) = frames.first() {
            let heading = text(column.name, first.x, layout::TOP - 14.0);
            document = document.add(heading.set("font-size", 16).set("font-weight", "bold"));
        }
        for (node, frame) in column.nodes.iter().zip(frames) {
            document = document.add(draw_node(node, frame));
        }
    }
    for (n, note) in overview.notes.iter().enumerate() {
        document =
            document.add(text(note, MARGIN, layout.notes + LINE * n as f32).set("fill", GREY));
    }
    document.to_string() + "\n"
}

/// Every box gets the same empty lines, so that their number gives nothing away.
fn erase(nodes: &mut [Node]) {
    let lines = nodes.iter().map(|node| node.items.len()).max().unwrap_or(0).max(3);
    for node in nodes {
        node.items = std::iter::repeat_with(Default::default).take(lines).collect();
        node.more = 0;
    }
}

fn reducer_colour(reducer: ReducerId) -> &'static str {
    REDUCERS[reducer.0 % REDUCERS.len()]
}

fn text(content: &str, x: f32, y: f32) -> Text {
    Text::new(content).set("x", x).set("y", y)
}

fn draw_node(node: &Node, frame: &Frame) -> Group {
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
    for (n, item) in node.items.iter().enumerate() {
        let mut line = text(&label(&item.text), frame.x + PADDING, top(n) + 15.0);
        if item.marked {
            group = group.add(area(top(n), LINE).set("fill", HIGHLIGHT));
            line = line.set("font-weight", "bold");
        }
        group = group.add(line.set("fill", item.reducer.map_or(INK, reducer_colour)));
    }
    if node.more > 0 {
        group = group.add(
            text(&layout::more(node), frame.x + PADDING, top(node.items.len()) + 15.0)
                .set("fill", GREY),
        );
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
fn arrows(overview: &Overview, layout: &Layout, following: bool) -> Group {
    let mut group = Group::new();
    for column in 1..overview.columns.len() {
        let sources = &overview.columns[column - 1].nodes;
        let targets = &overview.columns[column].nodes;
        let is_shuffle = overview.shuffle_column() == Some(column);
        for (from, source) in sources.iter().enumerate() {
            for (to, target) in targets.iter().enumerate() {
                let has_arrow =
                    if is_shuffle { overview.traffic[from][to] > 0 } else { from == to };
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
                let mut drawn = arrow(&start, &end, colour, thickness);
                if is_shuffle {
                    let pairs = thousands(overview.traffic[from][to]);
                    drawn =
                        drawn.add(text(&pairs, start.x + 5.0, start.y - 4.0).set("font-size", 11));
                }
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
