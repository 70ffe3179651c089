//! Writes tiny fonts of straight-sided glyphs, 1,000 units to the em. `A` is the first glyph given,
//! `B` the second, and so on. The glyph for missing characters is blank.

pub(crate) type Contour = Vec<[i16; 2]>;
pub(crate) type Glyph = Vec<Contour>;

/// Anticlockwise, unless one pair of sides is given in reverse.
pub(crate) fn rectangle(left: i16, bottom: i16, right: i16, top: i16) -> Contour {
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

pub(crate) fn truetype(glyphs: &[Glyph]) -> Vec<u8> {
    truetype_with(glyphs, Vec::new())
}

pub(crate) fn truetype_with(glyphs: &[Glyph], mut tables: Vec<(&[u8; 4], Vec<u8>)>) -> Vec<u8> {
    let (mut glyf, mut loca) = (Vec::new(), vec![0, 0]);
    for glyph in glyphs {
        let points = glyph.concat();
        glyf.extend(words(&[glyph.len() as i16, 0, 0, 1000, 1000]));
        let mut end = -1;
        for contour in glyph {
            end += contour.len() as i16;
            glyf.extend(end.to_be_bytes());
        }
        glyf.extend([0, 0]); // No instructions.
        glyf.extend(points.iter().map(|_| 1)); // Every point is on the curve.
        for axis in 0..2 {
            glyf.extend(steps(&points).flat_map(|step| step[axis].to_be_bytes()));
        }
        glyf.resize(glyf.len().next_multiple_of(2), 0);
        loca.push((glyf.len() / 2) as i16);
    }
    tables.extend([(b"glyf", glyf), (b"loca", words(&loca))]);
    assemble(b"\0\x01\0\0", glyphs.len(), tables)
}

pub(crate) fn cff(glyphs: &[Glyph]) -> Vec<u8> {
    let (short, move_by, line_by, end, charstrings_at) = (28, 21, 5, 14, 17);
    let mut programs = vec![vec![end]];
    for glyph in glyphs {
        let operators = glyph
            .iter()
            .flat_map(|contour| (0..contour.len()).map(|i| if i == 0 { move_by } else { line_by }));
        let mut program = Vec::new();
        for (step, operator) in steps(&glyph.concat()).zip(operators) {
            program.extend(step.iter().flat_map(|by| [short, (by >> 8) as u8, *by as u8]).chain([operator]));
        }
        program.push(end);
        programs.push(program);
    }
    // Header, name, top dictionary, no strings and no subroutines.
    let start = |at: u8| {
        [
            vec![1, 0, 4, 2],
            index(&[b"Made".to_vec()]),
            index(&[vec![short, 0, at, charstrings_at]]),
            vec![0; 4],
        ]
        .concat()
    };
    assemble(b"OTTO", glyphs.len(), vec![(b"CFF ", [start(start(0).len() as u8), index(&programs)].concat())])
}

fn index(items: &[Vec<u8>]) -> Vec<u8> {
    let offsets: Vec<_> = (0..=items.len()).map(|count| 1 + items[..count].concat().len() as i16).collect();
    [words(&[items.len() as i16]), vec![2], words(&offsets), items.concat()].concat()
}

fn steps(points: &[[i16; 2]]) -> impl Iterator<Item = [i16; 2]> {
    [[0, 0]].iter().chain(points).zip(points).map(|(from, to)| [to[0] - from[0], to[1] - from[1]])
}

pub(crate) fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn assemble(magic: &[u8; 4], letters: usize, mut tables: Vec<(&[u8; 4], Vec<u8>)>) -> Vec<u8> {
    let letters = letters as i16;
    let padded = |values: &[i16], length: usize| [words(values), vec![0; length - 2 * values.len()]].concat();
    tables.extend([
        (b"cmap", words(&[0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, 65, 0, 64 + letters, 0, 1])),
        (b"head", padded(&[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000], 54)),
        (b"hhea", [padded(&[1, 0, 1000, -200], 34), words(&[1])].concat()),
        (b"hmtx", padded(&[1000], 4 + 2 * letters as usize)),
        (b"maxp", padded(&[1, 0, letters + 1], 32)),
    ]);
    tables.sort();
    let mut file = [magic.to_vec(), words(&[tables.len() as i16, 0, 0, 0])].concat();
    let mut offset = 12 + 16 * tables.len() as u32;
    for (tag, table) in &tables {
        file.extend([**tag, [0; 4], offset.to_be_bytes(), (table.len() as u32).to_be_bytes()].concat());
        offset += table.len() as u32;
    }
    file.extend(tables.into_iter().flat_map(|(_, table)| table));
    file
}
