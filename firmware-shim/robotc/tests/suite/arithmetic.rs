//! Generated integer expressions against an evaluator that shares nothing with the compiler.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::mock::run;

/// Each type's name, least value and number of values.
const TYPES: [(&str, i128, i128); 4] = [
    ("byte", -128, 256),
    ("ubyte", 0, 256),
    ("int", -32768, 1 << 16),
    ("long", -(1 << 31), 1 << 32),
];
const INT: usize = 2;
const LONG: usize = 3;
const OPERATORS: [&str; 18] = [
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&&",
    "||",
];

#[derive(Clone)]
struct Term {
    text: String,
    value: i128,
    ty: usize,
}

fn wrap(value: i128, ty: usize) -> i128 {
    let (_, least, count) = TYPES[ty];
    (value - least).rem_euclid(count) + least
}

struct Generator {
    rng: ChaCha8Rng,
    variables: Vec<Term>,
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.rng.next_u32() as usize % count
    }

    fn number(&mut self, ty: usize) -> i128 {
        let (_, least, count) = TYPES[ty];
        let any = i128::from(self.rng.next_u32());
        wrap([least, least + count - 1, -1, any % 9, any % 300, any][self.below(6)], ty)
    }

    /// Always has a variable in it, since constants alone are folded in 32 bits.
    fn term(&mut self, depth: usize) -> Term {
        if depth == 0 {
            let index = self.below(self.variables.len());
            return self.variables[index].clone();
        }
        let Term { text, value, ty } = self.term(depth - 1);
        let (wide, cast) = (ty.max(INT), self.below(TYPES.len()));
        let (text, value, ty) = match self.below(12) {
            0 => (format!("(- {text})"), -value, wide),
            1 => (format!("(~{text})"), -value - 1, wide),
            2 => (format!("(!{text})"), (value == 0).into(), INT),
            3 => (format!("abs({text})"), value.abs(), wide),
            4 => (format!("(({}){text})", TYPES[cast].0), value, cast),
            5 => {
                let (yes, no) = (self.term(depth - 1), self.term(depth - 1));
                let chosen = if value != 0 { yes.value } else { no.value };
                (
                    format!("({text} ? {} : {})", yes.text, no.text),
                    chosen,
                    yes.ty.max(no.ty).max(INT),
                )
            }
            _ => return self.binary(Term { text, value, ty }, depth),
        };
        Term { text, value: wrap(value, ty), ty }
    }

    fn binary(&mut self, mut left: Term, depth: usize) -> Term {
        let mut right = self.term(depth - 1);
        if self.below(3) == 0 {
            let value = self.number(right.ty);
            let ty = if wrap(value, INT) == value { INT } else { LONG };
            right = Term { text: format!("({value})"), value, ty };
        }
        if self.below(2) == 0 {
            std::mem::swap(&mut left, &mut right);
        }
        let (a, b, operator) = (left.value, right.value, OPERATORS[self.below(OPERATORS.len())]);
        let (widest, shifted) = (left.ty.max(right.ty).max(INT), left.ty.max(INT));
        let (value, ty) = match operator {
            "/" | "%" if b == 0 => return self.term(depth - 1),
            "<<" | ">>" if !(0..32).contains(&b) => return self.term(depth - 1),
            "+" => (a + b, widest),
            "-" => (a - b, widest),
            "*" => (a * b, widest),
            "/" => (a / b, widest),
            "%" => (a % b, widest),
            "&" => (a & b, widest),
            "|" => (a | b, widest),
            "^" => (a ^ b, widest),
            "<<" => (a * 2_i128.pow(b as u32), shifted),
            ">>" => (a.div_euclid(2_i128.pow(b as u32)), shifted),
            "<" => ((a < b).into(), INT),
            "<=" => ((a <= b).into(), INT),
            ">" => ((a > b).into(), INT),
            ">=" => ((a >= b).into(), INT),
            "==" => ((a == b).into(), INT),
            "!=" => ((a != b).into(), INT),
            "&&" => ((a != 0 && b != 0).into(), INT),
            _ => ((a != 0 || b != 0).into(), INT),
        };
        Term {
            text: format!("({} {operator} {})", left.text, right.text),
            value: wrap(value, ty),
            ty,
        }
    }
}

#[test]
fn generated_expressions_agree_with_the_reference() {
    for seed in 0..100 {
        let mut generator =
            Generator { rng: ChaCha8Rng::seed_from_u64(seed), variables: Vec::new() };
        let (mut globals, mut body, mut expected) = (String::new(), String::new(), Vec::new());
        for index in 0..12 {
            let (ty, value) = (index % 4, generator.number(index % 4));
            let place = if index < 6 { &mut globals } else { &mut body };
            *place += &format!("{} v{index} = {value};\n", TYPES[ty].0);
            generator.variables.push(Term { text: format!("v{index}"), value, ty });
        }
        for index in 0..50 {
            let (term, ty) = (generator.term(1 + index % 5), generator.below(TYPES.len()));
            globals += &format!("{} r{index};\n", TYPES[ty].0);
            body += &format!("r{index} = {};\n", term.text);
            expected.push((wrap(term.value, ty), term.text));
        }
        let run = run(&format!("{globals}task main() {{\n{body}}}"));
        for (index, (value, text)) in expected.into_iter().enumerate() {
            assert_eq!(i128::from(run.int(&format!("r{index}"))), value, "seed {seed}: {text}");
        }
    }
}

#[test]
fn operators_bind_as_in_c() {
    let main = "int a = 2, b = 3; P(a + b * a - b); P(a << 1 + 1); P(a | b & 1 ^ 4); \
                P(a < b == 1); P(12 / a / b); P(-a * -b); P(a || b && 0);";
    assert_eq!(crate::mock::printed("", main), "5 8 7 1 2 6 1");
}
