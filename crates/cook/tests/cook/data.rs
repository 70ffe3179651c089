//! The data processor.

use wigeon_assets::kinds::Data;
use wigeon_cook::{DEFAULT_TARGET, Processors, cook_file};
use wigeon_core::data::{Value, parse_json};

use crate::support::{TestProject, assert_mentions};

/// The data, and its warnings.
fn cook(name: &str, file: impl AsRef<[u8]>, settings: &str) -> Result<(Value, String), String> {
    let project = TestProject::new(&[(&format!("{name}.meta"), settings)]);
    project.write(name, file);
    let file = cook_file(project.file(name), &Processors::standard(), DEFAULT_TARGET);
    let file = file.map_err(|errors| errors.to_string())?;
    Ok((file.cooked.decode::<Data>().unwrap().value, file.warnings.iter().map(ToString::to_string).collect()))
}

fn json(text: &str) -> Value {
    parse_json(text.as_bytes()).unwrap().value
}

#[test]
fn json_and_toml_give_the_same_data_and_their_errors_have_a_place() {
    let expected = Ok((json("{ fig: { price: 2.5, tags: ['sweet'] } }"), String::new()));
    assert_eq!(
        cook("shop.json", "// Prices\n{ \"fig\": { \"price\": 2.5, \"tags\": [\"sweet\"], } }", "{}"),
        expected
    );
    assert_eq!(cook("shop.TOML", "[fig]\nprice = 2.5\ntags = ['sweet']", "{}"), expected);
    assert_mentions(cook("shop.json", "{\n  \"fig\": }", "{}").unwrap_err(), &["shop.json:2:"]);
    assert_mentions(cook("shop.toml", "\nfig = ", "{}").unwrap_err(), &["shop.toml:2:"]);
}

#[test]
fn a_sheet_reads_the_same_however_a_spreadsheet_saved_it() {
    let expected =
        json("[{ name: 'Fig, \"ripe\"\\nand soft', price: 1234.5, sold: true }, { name: 'É', sold: false }]");
    let name = "\"Fig, \"\"ripe\"\"\nand soft\"";
    let tabs = format!("name\tprice\tsold\r\n{name}\t1234.5\tTRUE\r\nÉ\t\tFALSE\r\n");
    let utf16 = [0xfeff].into_iter().chain(tabs.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 5] = [
        format!("name,price,sold\n{name},\"1,234.5\",true\nÉ,,false").into(),
        format!("\u{feff}name;price;sold;;\r\n{name};1.234,5;TRUE;;\r\n;;;;\r\nÉ;;FALSE;;\r\n").into(),
        format!("sep=|\nname | price | sold\n{name}| 1 234.5 | true\n\nÉ | | false").into(),
        tabs.replace("\r\n", "\r").into(),
        utf16,
    ];
    for file in files {
        assert_eq!(
            cook("shop.csv", &file, "{}"),
            Ok((expected.clone(), String::new())),
            "{}",
            file.escape_ascii()
        );
    }
    assert_eq!(cook("shop.csv", "", "{}").unwrap().0, json("[]"));
}

#[test]
fn a_column_has_one_type_and_no_digit_is_lost() {
    let file = "name,code,id,chance\nFig,007,12345678901234567890,25%\n42,12,1,-1e-1\nPlum,1,2,1";
    let (value, warnings) = cook("shop.csv", file, "{}").unwrap();
    let rows = value.as_list().unwrap();
    assert_eq!(rows[0], json("{ name: 'Fig', code: '007', id: '12345678901234567890', chance: 0.25 }"));
    assert_eq!(rows[1], json("{ name: '42', code: '12', id: '1', chance: -0.1 }"));
    assert_mentions(&warnings, &["shop.csv:2:1: column `code` is read as text", "column `id`"]);
    assert!(!warnings.contains("`name`"));
}

#[test]
fn settings_decide_what_the_text_cannot() {
    let file = "Prices in spring\nname;price;code\nFig;1,500;12\nPlum;2;13";
    assert_mentions(cook("shop.csv", file, "{}").unwrap_err(), &["shop.csv:3:1", "set `decimal`"]);
    let (value, warnings) = cook("shop.csv", file, "{ decimal: 'point' }").unwrap();
    assert_eq!(value.as_list().unwrap()[0], json("{ name: 'Fig', price: 1500, code: 12 }"));
    assert_mentions(warnings, &["shop.csv:2:1: this line is taken for the header"]);
    let (value, warnings) =
        cook("shop.csv", file, "{ decimal: 'comma', header_line: 2, text_columns: ['code'] }").unwrap();
    assert_eq!(
        (&value.as_list().unwrap()[0], &*warnings),
        (&json("{ name: 'Fig', price: 1.5, code: '12' }"), "")
    );
    assert_mentions(
        cook("shop.csv", file, "{ text_columns: ['cod'] }").unwrap_err(),
        &["did you mean `code`?"],
    );
}

#[test]
fn a_sheet_that_would_be_misread_is_an_error_at_its_line() {
    for (file, expected) in [
        (&b"a,b\n1,2\n\n\"open,2\n3,4"[..], "shop.csv:4:1: a quote is not closed"),
        (b"a,b\n1,2\n1,2,3\n1,2", "shop.csv:3:1: `3` is in column 3"),
        (b"a,a\n1,2", "shop.csv:1:1: two columns are called `a`"),
        (b"a,b\n1,2\na,b\n3,4", "shop.csv:3:1: the header is repeated"),
        (b"a,b\n1,caf\xe9", "is not UTF-8"),
    ] {
        assert_mentions(cook("shop.csv", file, "{}").unwrap_err(), &[expected]);
    }
}
