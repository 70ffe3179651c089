//! Reads `#[reflect(…)]` and doc comments.

use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, ExprLit, ExprRange, Lit, LitStr, Meta, RangeLimits, Result};

/// What the attributes stand on, which decides those that make sense.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Site {
    TypeOrVariant,
    StructField,
    VariantField,
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) docs: String,
    pub(crate) rename: Option<Expr>,
    pub(crate) former_names: Vec<String>,
    pub(crate) unit: String,
    pub(crate) min: Option<Box<Expr>>,
    pub(crate) max: Option<Box<Expr>>,
    pub(crate) positive: bool,
    pub(crate) skip: bool,
    pub(crate) default: Option<Expr>,
    /// The options of the mark, as the fields of a `Replicate`.
    pub(crate) replicate: Option<Vec<TokenStream>>,
}

impl Attributes {
    pub(crate) fn read(attributes: &[Attribute], site: Site) -> Result<Self> {
        let mut read = Self { docs: docs(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("reflect")) {
            attribute.parse_nested_meta(|meta| read.option(&meta, site))?;
        }
        Ok(read)
    }

    fn option(&mut self, meta: &ParseNestedMeta, site: Site) -> Result<()> {
        let text = || Ok::<_, syn::Error>(meta.value()?.parse::<LitStr>()?.value());
        match meta.path.require_ident()?.to_string().as_str() {
            "rename" => self.rename = Some(meta.value()?.parse()?),
            "former" => self.former_names.push(text()?),
            _ if site == Site::TypeOrVariant => {
                return Err(meta.error("a type or variant takes only `rename` and `former`"));
            }
            "unit" => self.unit = text()?,
            "positive" => self.positive = true,
            "skip" => self.skip = true,
            "range" => {
                let range: ExprRange = meta.value()?.parse()?;
                if range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_)) {
                    return Err(meta.error("a range includes its upper end: write `..=`"));
                }
                (self.min, self.max) = (range.start, range.end);
            }
            "replicate" if site == Site::StructField => self.replicate = Some(replicate_options(meta)?),
            "replicate" => return Err(meta.error("mark the component's field that holds this enum")),
            "default" if site == Site::VariantField => self.default = Some(meta.value()?.parse()?),
            "default" => return Err(meta.error("a struct's defaults come from its `Default` implementation")),
            _ => {
                return Err(meta
                    .error("expected `range`, `positive`, `unit`, `skip`, `replicate`, `default`, `rename` or `former`"));
            }
        }
        Ok(())
    }
}

fn replicate_options(mark: &ParseNestedMeta) -> Result<Vec<TokenStream>> {
    let mut options = Vec::new();
    if mark.input.peek(syn::token::Paren) {
        mark.parse_nested_meta(|option| {
            let name = option.path.require_ident()?;
            options.push(match name.to_string().as_str() {
                "step" | "rate" => {
                    let number: Expr = option.value()?.parse()?;
                    quote!(#name: (#number) as f64)
                }
                "on_request" | "smooth" | "owner_only" | "owner_writes" | "for_prediction" => {
                    quote!(#name: true)
                }
                _ => {
                    return Err(option.error(
                        "expected `step`, `rate`, `on_request`, `smooth`, `owner_only`, `owner_writes` or \
                         `for_prediction`",
                    ));
                }
            });
            Ok(())
        })?;
    }
    Ok(options)
}

/// The doc comment, with each paragraph on one line.
fn docs(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    let lines: Vec<String> = lines.collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n")
}
