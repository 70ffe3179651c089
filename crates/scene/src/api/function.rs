//! Turns a typed Rust closure into a function that any language can describe and call.

use wigeon_core::reflect::TypeInfo;
use wigeon_core::{Reflect, Result};

use super::Host;

/// A language's side of one call.
pub trait Call {
    /// Writes the argument at `index` into `target`, which holds its type's default.
    fn argument(&mut self, index: usize, target: &mut dyn Reflect) -> Result;

    /// Takes the function's result.
    fn answer(&mut self, value: &dyn Reflect);
}

/// One of the arguments that a [`Function`] takes.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name in the reference and in errors.
    pub name: &'static str,
    /// Its type.
    pub info: &'static TypeInfo,
}

type Erased = dyn Fn(&mut Host, &mut dyn Call) -> Result;

/// Something that scripts can call.
pub struct Function {
    /// The part of its name before the dot. Empty for a global function.
    pub library: &'static str,
    /// Its name in that library.
    pub name: &'static str,
    /// What it does.
    pub docs: &'static str,
    /// What it takes.
    pub parameters: Vec<Parameter>,
    /// What it gives, if anything.
    pub result: Option<&'static TypeInfo>,
    body: Box<Erased>,
}

impl Function {
    pub(super) fn new<Shape, B: Body<Shape>>(signature: &'static str, docs: &'static str, body: B) -> Self {
        let parts = signature.strip_suffix(')').and_then(|open| open.split_once('('));
        let (path, names) = parts.expect("a signature is like `library.name(first, second)`");
        let (library, name) = path.split_once('.').unwrap_or(("", path));
        let names: Vec<_> = names.split_terminator(',').map(str::trim).collect();
        let (types, result) = B::types();
        assert!(names.len() == types.len(), "`{signature}` must name {} arguments", types.len());
        let parameters = names.into_iter().zip(types).map(|(name, info)| Parameter { name, info }).collect();
        Self {
            library,
            name,
            docs,
            parameters,
            result,
            body: Box::new(move |host, call| body.run(host, call)),
        }
    }

    /// Asks `call` for the arguments, runs the function, and hands `call` the result.
    pub fn call(&self, host: &mut Host, call: &mut dyn Call) -> Result {
        (self.body)(host, call)
    }
}

/// What a function can give: nothing, or a reflected value. `Shape` only tells the two apart.
pub trait Answer<Shape> {
    /// Its type, unless it is nothing.
    fn info() -> Option<&'static TypeInfo>;

    /// Hands it to the caller.
    fn give(self, call: &mut dyn Call);
}

impl Answer<()> for () {
    fn info() -> Option<&'static TypeInfo> {
        None
    }

    fn give(self, _: &mut dyn Call) {}
}

impl<T: Reflect> Answer<(T,)> for T {
    fn info() -> Option<&'static TypeInfo> {
        Some(T::type_info())
    }

    fn give(self, call: &mut dyn Call) {
        call.answer(&self);
    }
}

/// A closure that can be a [`Function`]. `Shape` is inferred from its types.
pub trait Body<Shape>: 'static {
    /// The types of its arguments and of its result.
    fn types() -> (Vec<&'static TypeInfo>, Option<&'static TypeInfo>);

    /// See [`Function::call`].
    fn run(&self, host: &mut Host, call: &mut dyn Call) -> Result;
}

fn argument<T: Reflect + Default>(call: &mut dyn Call, index: usize) -> Result<T> {
    let mut value = T::default();
    call.argument(index, &mut value).map(|()| value)
}

macro_rules! bodies {
    ($(($($type:ident $index:literal),*))*) => {$(
        impl<Closure, R, Shape, $($type),*> Body<(R, Shape, $($type),*)> for Closure
        where
            Closure: Fn(&mut Host, $($type),*) -> Result<R> + 'static,
            R: Answer<Shape>,
            $($type: Reflect + Default,)*
        {
            fn types() -> (Vec<&'static TypeInfo>, Option<&'static TypeInfo>) {
                (vec![$($type::type_info()),*], R::info())
            }

            fn run(&self, host: &mut Host, call: &mut dyn Call) -> Result {
                self(host, $(argument(call, $index)?),*).map(|result| result.give(call))
            }
        }
    )*};
}

bodies! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
