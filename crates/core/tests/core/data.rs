use wigeon_core::Place;
use wigeon_core::data::{
    FieldPath, MAX_DEPTH, Step, Value, parse_json, parse_toml, to_json, to_json_with_comments,
};
use wigeon_core::math::Rng;

pub(crate) fn json(text: &str) -> Value {
    parse_json(text.as_bytes()).unwrap().value
}

pub(crate) fn path(text: &str) -> FieldPath {
    text.parse().unwrap()
}

fn random_text(rng: &mut Rng) -> String {
    let letters = ['a', 'é', '"', '\\', '\n', '\u{1}', '.', '[', ']', '/', '🦆', ' '];
    (0..rng.below(6)).map(|_| *rng.pick(&letters).unwrap()).collect()
}

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    match rng.below(if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => rng.chance(0.5).into(),
        2 => (rng.next_u64() as i64 >> rng.below(64)).into(),
        3 => Some(f64::from_bits(rng.next_u64())).filter(|number| number.is_finite()).unwrap_or(0.5).into(),
        4 => random_text(rng).into(),
        5 => Value::list((0..rng.below(4)).map(|_| random_value(rng, depth - 1))),
        _ => Value::map((0..rng.below(4)).map(|_| (random_text(rng), random_value(rng, depth - 1)))),
    }
}

#[test]
fn any_value_survives_writing_and_reading_and_writes_the_same_again() {
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        let value = random_value(&mut rng, 4);
        let text = to_json(&value);
        assert_eq!(json(&text), value);
        assert_eq!(to_json(&json(&text)), text);
        assert_eq!(json(&value.to_string()), value);
    }
}

#[test]
fn canonical_json_gives_each_entry_a_line() {
    let value = json(r#"{"a": [1.0, 0.25], "b": {"c": "x"}, "d": [{}], "e": []}"#);
    let expected = "{\n  \"a\": [1, 0.25],\n  \"b\": {\n    \"c\": \"x\"\n  },\n  \"d\": [\n    {}\n  ],\n  \"e\": []\n}\n";
    assert_eq!(to_json(&value), expected);
    assert_eq!(Value::from(0.1_f32).to_string(), "0.1");
}

#[test]
fn json_reads_the_same_however_it_was_saved() {
    let clean = "{\n\"name\": \"Édith\",\n\"size\": [1, 2]\n}";
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}{clean}").encode_utf16().flat_map(bytes).collect()
    };
    let saved = [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        "// hers\n{name: 'Édith', /* wide */ \"size\": [1.0, 2,],}".into(),
    ];
    for bytes in saved {
        assert_eq!(parse_json(&bytes).unwrap().value, json(clean));
    }
}

fn rewritten(text: &str) -> String {
    let parsed = parse_json(text.as_bytes()).unwrap();
    to_json_with_comments(&parsed.value, &parsed.comments().collect::<Vec<_>>())
}

#[test]
fn comments_stay_with_the_part_that_they_are_about() {
    let typed = "// top\r\n{ a: 1, /* for b */ b: [1, // one\n 2], // two\n\n // for c\n c: { /* none */ } }";
    let expected = r#"// top
{
  "a": 1,
  /* for b */
  "b": [
    1, // one
    2
  ], // two
  // for c
  "c": {
    /* none */
  }
}
"#;
    assert_eq!(rewritten(typed), expected);
}

#[test]
fn comments_between_any_tokens_are_all_kept_and_then_stay_put() {
    let mut rng = Rng::new(5);
    let tokens = r#"{ "a" : [ 1 , [ ] , { "b" : null } ] , "c" : { } , "d" : [ true , "é" , ] }"#;
    for tokens in [tokens, "7"].repeat(200) {
        let (mut typed, mut count) = (String::new(), 0);
        for token in tokens.split(' ').chain([""]) {
            while rng.chance(0.3) {
                let (open, close) =
                    rng.pick(&[("//", "\n"), ("\n//", "\r"), ("/*", "*/"), ("/*\r\n", "*/\n")]).unwrap();
                typed += &format!("{open} <{count}> {close}");
                count += 1;
            }
            typed += token;
        }
        let written = rewritten(&typed);
        assert!((0..count).all(|n| written.matches(&format!("<{n}>")).count() == 1), "{typed}");
        assert_eq!((json(&written), rewritten(&written)), (json(tokens), written), "{typed}");
    }
}

#[test]
fn slips_in_json_name_the_place_the_cause_and_the_fix() {
    let slips: [(&[u8], &str); 10] = [
        (b"{\n  \"a\": 1\n  \"b\": 2\n}", "line 3, column 3: expected `,` or `}`, but found `b`; add"),
        (b"{\"a\": 1,\n\"a\": 2}", "line 2, column 1: `a` is given twice, first on line 1; keep one"),
        (b"{\n\"a\": [1,", "the file ends before the `[` on line 2 is closed"),
        (br#"{"a": "art\duck.png"}"#, "write paths with `/`"),
        (b"{\"a\": True}", "line 1, column 7: `True` is not a value"),
        (b"{\n<<<<<<< HEAD\n}", "line 2, column 1: the file holds an unresolved merge conflict"),
        ("{“a”: 1}".as_bytes(), "curly quote"),
        (b"{\"a\": \"caf\xe9\"}", "line 1, column 11: byte 0xe9 is not UTF-8"),
        (b"[1e999]", "cannot be kept exactly"),
        (b" ", "the file is empty"),
    ];
    for (bytes, expected) in slips {
        let error = parse_json(bytes).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert!(error.place().is_some() && error.fix().is_some(), "{error}");
    }
}

#[test]
fn nesting_is_refused_just_past_the_limit() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse_json(nested(MAX_DEPTH).as_bytes()).is_ok());
    for depth in [MAX_DEPTH + 1, 1_000_000] {
        assert!(parse_json(nested(depth).as_bytes()).unwrap_err().cause().contains("64 deep"));
        assert!(parse_toml(format!("a = {}", nested(depth)).as_bytes()).is_err());
    }
}

#[test]
fn damaged_text_is_an_error_or_a_value_but_never_a_panic() {
    let good =
        "{\"a\": [1, -2.5e3, \"é\\n\\u00e9\"], /* c */ b: {\"c\": null}} // d\n[t]\nk = 'v'".as_bytes();
    let mut rng = Rng::new(2);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = good[rng.below(2) * rng.below(good.len())..].to_vec();
        bytes.truncate(1 + rng.below(bytes.len()));
        let at = rng.below(bytes.len());
        bytes[at] = if rng.chance(0.5) { rng.next_u32() as u8 } else { *rng.pick(good).unwrap() };
        refused += usize::from(parse_json(&bytes).is_err()) + usize::from(parse_toml(&bytes).is_err());
    }
    assert!(refused > 5000);
}

#[test]
fn each_part_of_a_file_knows_its_place() {
    let parsed = parse_json("{\r\n  \"é\": [1,\r\n    {\"b\": \"text\"}]}".as_bytes()).unwrap();
    assert_eq!(parsed.place(&path("é[0]")), Place { line: 2, column: 9 });
    assert_eq!(parsed.place(&path("é[1].b")), Place { line: 3, column: 6 });
    assert_eq!(parsed.place(&path("é[1].missing")), Place { line: 3, column: 5 });
    assert_eq!(&parsed.text()[parsed.span(&path("é[1].b")).unwrap()], "\"text\"");
}

#[test]
fn toml_gives_the_same_tree_in_file_order() {
    let text = "name = \"#1\"\n[window]\nsize = [0x10, 1_000]\n[[rule]]\nscale = 0.5\n";
    let parsed = parse_toml(text.as_bytes()).unwrap();
    assert_eq!(
        parsed.value.to_string(),
        r##"{"name": "#1", "window": {"size": [16, 1000]}, "rule": [{"scale": 0.5}]}"##
    );
    assert_eq!(parsed.place(&path("rule[0].scale")), Place { line: 5, column: 1 });
    assert_eq!(parse_toml(b"a = 1\nb = \n").unwrap_err().place().unwrap().line, 2);
}

#[test]
fn any_field_path_survives_writing_and_reading() {
    let mut rng = Rng::new(3);
    for _ in 0..2000 {
        let step = |rng: &mut Rng| {
            if rng.chance(0.3) { Step::Index(rng.below(99)) } else { random_text(rng).into() }
        };
        let original: FieldPath = (0..rng.below(4)).map(|_| step(&mut rng)).collect();
        assert_eq!(path(&original.to_string()), original);
    }
    for bad in ["a..b", "a[", "a[x]", ".a", "a[0]b"] {
        assert!(bad.parse::<FieldPath>().is_err(), "{bad}");
    }
}
