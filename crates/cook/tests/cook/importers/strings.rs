use wigeon_text::Strings;

use super::{assert_says, error_of, load, warnings_of};

const NAME: &str = "menus.strings.csv";
const PLAIN: &str =
    "key,en,de\nplay,Play,Spielen\nbye,\"So long, \"\"{name}\"\";\nfarewell\",\"Tschüs; {name}\"\n";

fn table(text: impl AsRef<[u8]>) -> Strings {
    load(NAME, text.as_ref(), "")
}

#[test]
fn a_table_reads_alike_however_a_spreadsheet_has_saved_it() {
    let plain = table(PLAIN);
    assert_eq!(plain.get("bye", "en"), Some("So long, \"{name}\";\nfarewell"));
    assert_eq!(plain.get("bye", "de-AT"), Some("Tschüs; {name}"));

    let semicolons = "key;en;de\r\nplay;Play;Spielen\r\nbye;\"So long, \"\"{name}\"\";\r\nfarewell\";\"Tschüs; {name}\"\r\n";
    let tabs = "\ten\tde\nplay\tPlay\tSpielen\nbye\t\"So long, \"\"{name}\"\";\nfarewell\"\tTschüs; {name}";
    let utf16: Vec<u8> = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(table(utf16), plain);
    for saved in [
        format!("\u{feff}{semicolons}"),
        format!("sep=;\r\n{semicolons};;\r\n"),
        format!("Menu texts,,\n,,\n{PLAIN}\n# Not yet,used,\n"),
        PLAIN.replace("key,en,de", "ID , en , de ,Notes").replace("Spielen", "Spielen,A verb"),
    ] {
        assert_eq!(table(&saved), plain, "{saved}");
    }
}

#[test]
fn the_keys_are_in_the_column_that_is_called_so() {
    assert_eq!(
        table("Remarks,en,Key,de\nA verb,Play,play,Spielen\n,No,no\n"),
        table("key,en,de\nplay,Play,Spielen\nno,No\n")
    );
}

#[test]
fn cells_that_look_like_numbers_or_flags_stay_text() {
    let strings = table("key,en\n007,007\nno,FALSE\nprice,\"1,50\"\n");
    assert_eq!(["007", "no", "price"].map(|key| strings.get(key, "en").unwrap()), ["007", "FALSE", "1,50"]);
}

#[test]
fn gaps_and_changed_placeholders_are_warned_of() {
    assert_eq!(warnings_of(NAME, PLAIN.as_bytes(), ""), "");
    let warnings = warnings_of(NAME, b"key,en,de\nplay,Play,\nhello,Hi {name},Hallo {Name}\n", "");
    assert_says(
        &warnings,
        &[":2:1: `de` has no text for `play`", ":3:1: `de` has other placeholders than `en` in `hello`"],
    );
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_its_line() {
    let refused = |text: &str| error_of(&[(NAME, text.as_bytes())], "");
    assert_says(refused("key,en\na,A\na,B\n"), &[":3:", "line 2 has the key `a` too"]);
    assert_says(refused("key,en\na,A\nb,Hello, you\n"), &[":3:", "`you` is in column 3"]);
    assert_says(refused("key,en\n,A\n"), &[":2:", "no key"]);
    assert_says(refused("key,pt-BR,pt_br\n"), &[":1:", "two columns"]);
    assert_says(refused("just words\n"), &["`key,en,fr`"]);
}
