//! The parts of `math` that would differ between machines or runs.

use wigeon_core::math::Rng;
use wigeon_core::{Error, Result};

use super::{add, push_library};
use crate::convert::expected;
use crate::luau::{Item, Slot, Stack};
use crate::runtime::Context;

pub(super) fn install(stack: &mut Stack) {
    let math = push_library(stack, "math");
    macro_rules! route {
        ($($name:ident($($slot:literal),*))*) => {$(
            add(stack, math, stringify!($name), |_: &mut Context, stack: &mut Stack| {
                stack.push(libm::$name($(number(stack, $slot)?),*));
                Ok(1)
            });
        )*};
    }
    route!(acos(1) asin(1) atan(1) atan2(1, 2) cos(1) cosh(1) exp(1) log10(1) pow(1, 2) sin(1) sinh(1) tan(1) tanh(1));
    add(stack, math, "log", log);
    add(stack, math, "random", random);
    add(stack, math, "randomseed", |context: &mut Context, stack: &mut Stack| {
        *rng(context)? = Rng::new(number(stack, 1)? as i64 as u64);
        Ok(0)
    });
    stack.pop(1);
}

#[inline]
pub(super) fn number(stack: &Stack, slot: Slot) -> Result<f64> {
    match stack.get(slot) {
        Item::Number(number) => Ok(number),
        other => other.as_str().and_then(|text| text.parse().ok()).ok_or_else(|| expected("a number", other)),
    }
}

fn log(_: &mut Context, stack: &mut Stack) -> Result<usize> {
    let x = number(stack, 1)?;
    let base = (stack.get(2) != Item::Nil).then(|| number(stack, 2)).transpose()?;
    stack.push(match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    });
    Ok(1)
}

fn rng<'a>(context: &'a mut Context) -> Result<&'a mut Rng> {
    if context.runtime.lock.is_some() && context.host.world().is_ok() {
        return Ok(&mut context.runtime.view_rng);
    }
    context.host.get_mut()
}

fn random(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let (least, most) = match stack.top() {
        0 => {
            stack.push((rng(context)?.next_u64() >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / EXACT);
            return Ok(1);
        }
        1 => (1.0, number(stack, 1)?.trunc()),
        _ => (number(stack, 1)?.trunc(), number(stack, 2)?.trunc()),
    };
    if !(0.0..EXACT).contains(&(most - least)) {
        let cause = format!("math.random: cannot pick a whole number from {least} to {most}");
        return Err(Error::new(cause).with_fix("give the smaller one first"));
    }
    stack.push(least + rng(context)?.below((most - least) as usize + 1) as f64);
    Ok(1)
}
