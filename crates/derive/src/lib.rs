//! `#[derive(Reflect)]`. Use it through `wigeon` or `wigeon-core`.

mod attributes;
mod expand;

use proc_macro::TokenStream;

/// Describes a struct or enum to files, tools, scripts and snapshots. It must implement `Default`.
///
/// Doc comments are kept for tooltips. A struct with one unnamed field is written as that field.
/// Variants are written in snake case.
///
/// | `#[reflect(…)]` | On | Means |
/// |---|---|---|
/// | `range = 0.0..=1.0`, `range = 1..` | field | What each number in it may be |
/// | `positive` | field | Each number in it is above zero |
/// | `unit = "m/s"` | field | Shown beside it |
/// | `skip` | field | Not saved, shown or hashed |
/// | `default = 0.5` | field of a variant | Its value when a file names the variant but not the field |
/// | `rename = "box"` | any | Its name in files and scripts: any constant `&str` |
/// | `former = "old"` | any | A name that older files use; may be repeated |
#[proc_macro_derive(Reflect, attributes(reflect))]
pub fn derive_reflect(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    expand::reflect(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}
