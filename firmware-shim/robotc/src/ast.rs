//! The syntax tree. Sequences of operators and of `else if` are flat lists, so that however long
//! they are, the depth of the tree is bounded by the nesting limit.

use std::rc::Rc;

use crate::{operator::Operator, position::Position, types::Type};

pub(crate) type Name = Rc<str>;

#[derive(Debug)]
pub(crate) enum Item {
    Declaration(Declaration),
    Function(Function),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) is_task: bool,
    pub(crate) result: Base,
    /// The name, and the rest of the result's type.
    pub(crate) declarator: Declarator,
    pub(crate) parameters: Vec<Parameter>,
    /// The statements and the closing brace; a prototype has neither.
    pub(crate) body: Option<(Vec<Statement>, Position)>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) base: Base,
    /// Its initialiser is the default argument.
    pub(crate) declarator: Declarator,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) base: Base,
    pub(crate) declarators: Vec<Declarator>,
}

/// The part of a type that comes before the names.
#[derive(Debug)]
pub(crate) struct Base {
    pub(crate) kind: BaseKind,
    pub(crate) is_const: bool,
    pub(crate) is_static: bool,
    pub(crate) is_extern: bool,
    pub(crate) is_typedef: bool,
    pub(crate) at: Position,
}

#[derive(Debug)]
pub(crate) enum BaseKind {
    BuiltIn(Type),
    Named(Name),
    Record { tag: Option<Name>, is_union: bool, fields: Option<Vec<Declaration>> },
    Enum { tag: Option<Name>, base: Option<Type>, members: Vec<Declarator> },
}

#[derive(Debug, Default)]
pub(crate) struct Declarator {
    /// Empty in a cast, and for a parameter with no name.
    pub(crate) name: Name,
    pub(crate) at: Position,
    pub(crate) pointers: usize,
    pub(crate) is_reference: bool,
    pub(crate) dimensions: Vec<Option<Expression>>,
    pub(crate) initialiser: Option<Rc<Expression>>,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) at: Position,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Declare(Box<Declaration>),
    Evaluate(Expression),
    Block(Vec<Statement>),
    If {
        arms: Vec<(Expression, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    Repeat(Expression, Box<Statement>),
    Switch(Expression, Vec<Statement>),
    /// A `case` label, or `default` if there is no value.
    Case(Option<Expression>),
    Label(Name),
    Goto(Name),
    Break,
    Continue,
    Return(Option<Expression>),
}

/// `while`, `do` and `for`.
#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) start: Option<Statement>,
    pub(crate) condition: Option<Expression>,
    pub(crate) step: Option<Expression>,
    pub(crate) body: Statement,
    pub(crate) tests_first: bool,
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) kind: ExprKind,
    pub(crate) at: Position,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Integer(i64),
    /// A number written with `L`.
    Long(i64),
    Float(f32),
    Character(i8),
    Text(Vec<u8>),
    Name(Name),
    Prefix(Prefix, Box<Expression>),
    /// `++` and `--`.
    Increment {
        operator: Operator,
        is_postfix: bool,
        target: Box<Expression>,
    },
    /// Operators applied from left to right.
    Chain(Box<Expression>, Vec<Link>),
    /// A sequence of `||` or `&&`. `decisive` is the operand value that short-circuits it: true for
    /// `||`, and false for `&&`.
    Logical {
        decisive: bool,
        operands: Vec<Expression>,
    },
    Conditional(Box<[Expression; 3]>),
    Assign(Option<Operator>, Box<[Expression; 2]>),
    Sequence(Vec<Expression>),
    Call(Name, Vec<Expression>),
    Index(Box<[Expression; 2]>),
    Field(Box<Expression>, Name),
    Cast(Box<Parameter>, Box<Expression>),
    SizeOfType(Box<Parameter>),
    /// A brace initialiser.
    List(Vec<Expression>),
}

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) operator: Operator,
    pub(crate) operand: Expression,
    pub(crate) at: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix {
    Negate,
    Not,
    Complement,
    Dereference,
    AddressOf,
    SizeOf,
}
