//! The steps from a file to a program, with the options applied on the way.

use std::{collections::BTreeMap, path::Path, rc::Rc, sync::Arc};

use crate::{
    CompileError, OptionIndex, Options, Program,
    ast::{Expression, Item},
    compiler,
    error::{Checked, refuse},
    lexer::{Token, tokenize},
    names::{Names, suggestion},
    parser,
    preprocessor::{Preprocessed, preprocess},
    program::Compiled,
    source::{self, Position, Sources},
};

/// Compiles the program in a file. Includes are looked for beside the file that names them.
pub fn compile(path: &Path, options: &Options) -> Result<Program, CompileError> {
    let bytes = source::read(path, options).map_err(|error| {
        CompileError::unplaced(format!("cannot read {}: {error}", path.display()), None)
    })?;
    build(path, &bytes, options)
}

/// Compiles a program in memory, as if it were the file `name`.
pub fn compile_source(
    name: &str,
    source: &[u8],
    options: &Options,
) -> Result<Program, CompileError> {
    build(Path::new(name), source, options)
}

/// An entry of [`Options::sets`].
struct Set {
    /// As the program spells it, once that is known.
    name: String,
    tokens: Vec<Token>,
    at: Position,
}

fn build(path: &Path, bytes: &[u8], options: &Options) -> Result<Program, CompileError> {
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        let message = format!("{} is in UTF-16; save it as UTF-8 or ANSI", path.display());
        return Err(CompileError::unplaced(message, None));
    }
    let mut sources = Sources::default();
    let main = sources.add_file(path, bytes, options);
    let mut sets = Vec::new();
    for (index, (name, text)) in options.sets.iter().enumerate() {
        let file = sources.add_text(text, Some(OptionIndex::Set(index)));
        let at = Position { file, line: 1, column: 1 };
        sets.push(Set { name: name.clone(), tokens: tokenize(sources.text(file), file), at });
    }
    let text = read_text(&mut sources, main, options, &sets);
    sources.check_patches(text.is_ok())?;
    let compiled = text.and_then(|mut text| {
        let mut items = parser::parse_program(&text.tokens)?;
        if respell(&mut sets, &text, &items)? {
            text = read_text(&mut sources, main, options, &sets)?;
            items = parser::parse_program(&text.tokens)?;
        }
        let values = initial_values(&sets, &text)?;
        Ok((compiler::compile(&items, &text.config, &values)?, text))
    });
    let (output, text) = compiled.map_err(|diagnostic| sources.explain(diagnostic))?;
    let warnings = text.warnings.into_iter().chain(output.warnings);
    Ok(Program(Arc::new(Compiled {
        warnings: warnings.map(|warning| sources.explain(warning)).collect(),
        code: output.code,
        records: output.records,
        globals: output.globals,
        config: text.config,
        sources,
    })))
}

fn read_text(
    sources: &mut Sources,
    main: u32,
    options: &Options,
    sets: &[Set],
) -> Checked<Preprocessed> {
    let mut overrides = BTreeMap::new();
    for set in sets {
        parser::parse_value(&set.tokens, set.at)?;
        overrides.insert(set.name.clone(), set.tokens.clone());
    }
    preprocess(sources, main, options, &overrides)
}

/// Gives each set the program's own spelling. True if the text must then be read again.
fn respell(sets: &mut [Set], text: &Preprocessed, items: &[Item]) -> Checked<bool> {
    let mut known = Names::default();
    for item in items {
        if let Item::Declaration(declaration) = item
            && !declaration.base.is_typedef
        {
            declaration.declarators.iter().for_each(|global| known.insert(&global.name, ()));
        }
    }
    text.macro_names.iter().for_each(|name| known.insert(name, ()));
    let mut changes_macro = false;
    for set in sets.iter_mut().filter(|set| known.exact(&set.name).is_none()) {
        let Some(spelling) = known.spelling(&set.name) else {
            let (name, hint) = (&set.name, suggestion(&set.name, known.names()));
            return refuse(set.at, format!("the program has no global or macro `{name}`{hint}"));
        };
        set.name = spelling.to_owned();
        changes_macro |= text.macro_names.contains(spelling);
    }
    Ok(changes_macro)
}

fn initial_values(sets: &[Set], text: &Preprocessed) -> Checked<BTreeMap<String, Rc<Expression>>> {
    (sets.iter().filter(|set| !text.macro_names.contains(&set.name)))
        .map(|set| Ok((set.name.clone(), Rc::new(parser::parse_value(&set.tokens, set.at)?))))
        .collect()
}
