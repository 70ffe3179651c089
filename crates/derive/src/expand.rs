//! Writes the implementations: a description, and access to fields by position.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Ident, Member, Result, Type};

use crate::attributes::{Attributes, Site};

pub(crate) fn reflect(input: &DeriveInput) -> Result<TokenStream> {
    if !input.generics.params.is_empty() {
        return Err(Error::new(
            input.generics.span(),
            "files name types, so a reflected type cannot be generic",
        ));
    }
    let type_name = &input.ident;
    let Shape { kind, view, view_mut, impls } = match &input.data {
        Data::Struct(data) => struct_shape(type_name, &data.fields)?,
        Data::Enum(data) => enum_shape(type_name, data)?,
        Data::Union(_) => return Err(Error::new(type_name.span(), "a union cannot be reflected")),
    };
    let Attributes { rename, former_names, docs, .. } = Attributes::read(&input.attrs, Site::TypeOrVariant)?;
    let name = renamed(rename.as_ref(), type_name.unraw().to_string());
    let core = core_path();
    Ok(quote! {
        const _: () = {
            use #core::reflect as __reflect;

            #[automatically_derived]
            impl __reflect::Reflect for #type_name {
                fn type_info() -> &'static __reflect::TypeInfo {
                    static INFO: ::std::sync::OnceLock<__reflect::TypeInfo> = ::std::sync::OnceLock::new();
                    INFO.get_or_init(|| __reflect::TypeInfo {
                        former_names: &[#(#former_names),*],
                        docs: #docs,
                        ..__reflect::TypeInfo::new::<Self>(#name, #kind)
                    })
                }

                fn info(&self) -> &'static __reflect::TypeInfo {
                    <Self as __reflect::Reflect>::type_info()
                }

                fn view(&self) -> __reflect::View<'_> {
                    #view
                }

                fn view_mut(&mut self) -> __reflect::ViewMut<'_> {
                    #view_mut
                }
            }

            #impls
        };
    })
}

fn renamed(rename: Option<&syn::Expr>, own_name: String) -> TokenStream {
    rename.map_or_else(|| quote!(#own_name), |name| quote!(#name))
}

/// A game depends on `wigeon` alone; the engine's own crates depend on `wigeon-core`.
fn core_path() -> TokenStream {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest =
        std::fs::read_to_string(std::path::Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
    if manifest.contains("wigeon-core") { quote!(::wigeon_core) } else { quote!(::wigeon) }
}

struct Shape {
    kind: TokenStream,
    view: TokenStream,
    view_mut: TokenStream,
    impls: TokenStream,
}

fn struct_shape(type_name: &Ident, fields: &Fields) -> Result<Shape> {
    let parts = Parts::read(quote!(Self), fields, Site::StructField)?;
    if let [Part { member: Member::Unnamed(_), ty, .. }] = parts.parts[..] {
        return Ok(Shape {
            kind: quote!(<#ty as __reflect::Reflect>::type_info().kind),
            view: quote!(__reflect::Reflect::view(&self.0)),
            view_mut: quote!(__reflect::Reflect::view_mut(&mut self.0)),
            impls: quote!(),
        });
    }
    let infos = parts.infos();
    Ok(Shape {
        kind: quote!(__reflect::Kind::Struct(const { #infos })),
        view: quote!(__reflect::View::Struct(self)),
        view_mut: quote!(__reflect::ViewMut::Struct(self)),
        impls: fields_impl(type_name, &[parts]),
    })
}

fn enum_shape(type_name: &Ident, data: &DataEnum) -> Result<Shape> {
    let (mut infos, mut variants) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        let ident = &variant.ident;
        let Attributes { rename, former_names, docs, .. } =
            Attributes::read(&variant.attrs, Site::TypeOrVariant)?;
        let name = renamed(rename.as_ref(), snake_case(&ident.unraw().to_string()));
        let parts = Parts::read(quote!(Self::#ident), &variant.fields, Site::VariantField)?;
        let fields = parts.infos();
        infos.push(quote! {
            __reflect::Variant { name: #name, former_names: &[#(#former_names),*], docs: #docs, fields: #fields }
        });
        variants.push(parts);
    }
    let indices: Vec<usize> = (0..variants.len()).collect();
    let paths = variants.iter().map(|variant| &variant.path);
    let defaults = variants.iter().map(Parts::default_value);
    let fields_impl = fields_impl(type_name, &variants);
    Ok(Shape {
        kind: quote!(__reflect::Kind::Enum(const { &[#(#infos),*] })),
        view: quote!(__reflect::View::Enum(self)),
        view_mut: quote!(__reflect::ViewMut::Enum(self)),
        impls: quote! {
            #fields_impl

            #[automatically_derived]
            impl __reflect::Variants for #type_name {
                fn variant(&self) -> usize {
                    match self { #(#paths { .. } => #indices,)* }
                }

                fn set_variant(&mut self, index: usize) {
                    match index { #(#indices => *self = #defaults,)* _ => {} }
                }
            }
        },
    })
}

/// A struct is matched as an enum with one variant.
fn fields_impl(type_name: &Ident, variants: &[Parts]) -> TokenStream {
    let arms = variants.iter().flat_map(|variant| {
        variant.reflected().enumerate().map(|(index, Part { member, .. })| {
            let path = &variant.path;
            quote!((#path { #member: __field, .. }, #index) => ::core::option::Option::Some(__field),)
        })
    });
    let body = quote!(match (self, index) { #(#arms)* _ => ::core::option::Option::None });
    quote! {
        #[automatically_derived]
        impl __reflect::Fields for #type_name {
            fn field(&self, index: usize) -> ::core::option::Option<&dyn __reflect::Reflect> {
                #body
            }

            fn field_mut(&mut self, index: usize) -> ::core::option::Option<&mut dyn __reflect::Reflect> {
                #body
            }
        }
    }
}

/// The fields of a struct or of one variant.
struct Parts<'a> {
    path: TokenStream,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    member: Member,
    ty: &'a Type,
    attributes: Attributes,
}

impl<'a> Parts<'a> {
    fn read(path: TokenStream, fields: &'a Fields, site: Site) -> Result<Self> {
        if matches!(fields, Fields::Unnamed(_)) && fields.len() > 1 {
            return Err(Error::new(fields.span(), "give these fields names, so that files can use them"));
        }
        let parts = fields.iter().zip(fields.members()).map(|(field, member)| {
            Ok(Part { member, ty: &field.ty, attributes: Attributes::read(&field.attrs, site)? })
        });
        Ok(Self { path, parts: parts.collect::<Result<_>>()? })
    }

    fn reflected(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(|part| !part.attributes.skip)
    }

    fn infos(&self) -> TokenStream {
        let infos = self.reflected().map(Part::info);
        quote!(&[#(#infos),*])
    }

    fn default_value(&self) -> TokenStream {
        let fields = self.parts.iter().map(|Part { member, attributes, .. }| match &attributes.default {
            Some(value) => quote!(#member: #value),
            None => quote!(#member: ::core::default::Default::default()),
        });
        let path = &self.path;
        quote!(#path { #(#fields),* })
    }
}

impl Part<'_> {
    fn info(&self) -> TokenStream {
        let Attributes { docs, rename, former_names, unit, min, max, positive, replicate, .. } =
            &self.attributes;
        let name = match &self.member {
            Member::Named(ident) => renamed(rename.as_ref(), ident.unraw().to_string()),
            Member::Unnamed(_) => quote!(""),
        };
        let no_min = if *positive { quote!(0.0) } else { quote!(f64::NEG_INFINITY) };
        let min = min.as_ref().map_or(no_min, |min| quote!((#min) as f64));
        let max = max.as_ref().map_or(quote!(f64::INFINITY), |max| quote!((#max) as f64));
        let replicate = replicate.as_ref().map_or(quote!(::core::option::Option::None), |options| {
            quote!(::core::option::Option::Some(__reflect::Replicate { #(#options,)* ..__reflect::Replicate::PLAIN }))
        });
        // A field whose type is not reflected gets the compiler's error on that type.
        let ty = self.ty;
        let info =
            quote_spanned!(Span::call_site().located_at(ty.span())=> <#ty as __reflect::Reflect>::type_info);
        quote! {
            __reflect::Field {
                name: #name,
                former_names: &[#(#former_names),*],
                docs: #docs,
                unit: #unit,
                limits: __reflect::Limits { min: #min, above_min: #positive, max: #max },
                replicate: #replicate,
                info: #info,
            }
        }
    }
}

fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    let mut previous = 'A';
    for letter in camel.chars() {
        if letter.is_uppercase() && !previous.is_uppercase() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
        previous = letter;
    }
    snake
}
