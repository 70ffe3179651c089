//! From the edges of many polygons to the lines around their union. Points have +Y down.

use wigeon_core::math::IVec2;

/// One side of a polygon.
pub(super) struct Edge {
    pub(super) ends: [IVec2; 2],
    /// False for a neighbour's, which can cover an edge but is never part of the result.
    pub(super) is_own: bool,
}

/// Where an edge starts or stops along its line.
struct Event {
    /// The line's direction in lowest terms, and its distance from the origin.
    line: (i64, i64, i64),
    along: i64,
    point: IVec2,
    is_backwards: bool,
    is_own: bool,
    change: i32,
}

fn greatest_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { greatest_divisor(b, a % b) }
}

/// What is left when edges that lie face to face have cancelled, with straight runs joined.
pub(super) fn surface(edges: &[Edge]) -> Vec<[IVec2; 2]> {
    let mut events = Vec::with_capacity(2 * edges.len());
    for &Edge { ends: [from, to], is_own } in edges {
        let is_backwards = from.to_array() > to.to_array();
        let [first, last] = if is_backwards { [to, from] } else { [from, to] };
        let span = (last - first).as_i64vec2();
        let direction = span / greatest_divisor(span.x, span.y);
        let line = (direction.x, direction.y, direction.perp_dot(first.as_i64vec2()));
        events.extend([(first, 1), (last, -1)].map(|(point, change)| Event {
            line,
            along: direction.dot(point.as_i64vec2()),
            point,
            is_backwards,
            is_own,
            change,
        }));
    }
    events.sort_unstable_by_key(|event| (event.line, event.along));

    // Each counts the edges that run forwards and backwards, and is back at zero where a line ends.
    let (mut own, mut all) = ([0; 2], [0; 2]);
    let (mut result, mut run) = (Vec::new(), None);
    for here in events.chunk_by(|a, b| (a.line, a.along) == (b.line, b.along)) {
        for event in here {
            all[usize::from(event.is_backwards)] += event.change;
            own[usize::from(event.is_backwards)] += event.change * i32::from(event.is_own);
        }
        let (point, way) = (here[0].point, (0..2).find(|&way| own[way] > 0 && all[1 - way] == 0));
        if run.map(|(_, way)| way) != way {
            result.extend(run.map(|(start, way)| if way == 0 { [start, point] } else { [point, start] }));
            run = way.map(|way| (point, way));
        }
    }
    result
}

/// Joins edges end to end. Gives the points of each chain, and whether it closes.
pub(super) fn chains(mut edges: Vec<[IVec2; 2]>) -> Vec<(Vec<IVec2>, bool)> {
    edges.sort_unstable_by_key(|[from, to]| (from.to_array(), to.to_array()));
    let (mut next, mut has_previous) = (vec![None; edges.len()], vec![false; edges.len()]);
    for (at, &[from, to]) in edges.iter().enumerate() {
        let first = edges.partition_point(|[start, _]| start.to_array() < to.to_array());
        let onward = (first..edges.len()).take_while(|&other| edges[other][0] == to);
        // Where two solids touch at a corner, each outline turns around its own.
        let turn =
            |&other: &usize| (to - from).as_i64vec2().perp_dot((edges[other][1] - to).as_i64vec2()).signum();
        next[at] = onward.filter(|&other| !has_previous[other]).min_by_key(turn);
        next[at].into_iter().for_each(|other| has_previous[other] = true);
    }

    let (mut chains, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for closed in [false, true] {
        for first in (0..edges.len()).filter(|&first| has_previous[first] == closed) {
            let members = std::iter::successors(Some(first), |&at| next[at]);
            let ends =
                members.take_while(|&at| !std::mem::replace(&mut is_used[at], true)).map(|at| edges[at][1]);
            let points: Vec<_> = (!closed).then_some(edges[first][0]).into_iter().chain(ends).collect();
            chains.extend((!points.is_empty()).then_some((points, closed)));
        }
    }
    chains
}
