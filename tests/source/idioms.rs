//! Finds ways of writing that save a line and cost the reader more.

use syn::{
    Block, Expr, ExprAssign, ExprMethodCall, Local, Macro, Pat, Signature, Token,
    buffer::{Cursor, TokenBuffer},
    parse::Parser,
    punctuated::Punctuated,
    visit::{self, Visit},
};

use crate::repository::{Files, parse_rust};

pub(crate) fn find(files: &Files) -> Vec<String> {
    let mut faults = Vec::new();
    for (path, source) in files {
        Finder { path, function: String::new(), faults: &mut faults }.visit_file(&parse_rust(path, source));
    }
    faults
}

struct Finder<'a> {
    path: &'a str,
    /// The last one that began. Outside a procedural macro, syn knows no line numbers.
    function: String,
    faults: &'a mut Vec<String>,
}

impl Finder<'_> {
    fn report(&mut self, what: &str) {
        self.faults.push(format!("{}: {what} in {}", self.path, self.function));
    }

    /// Reads as much of a macro's input as is Rust, such as the blocks of a `select!`.
    fn visit_tokens(&mut self, mut cursor: Cursor) {
        if let Ok(statements) = Block::parse_within.parse2(cursor.token_stream()) {
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else if let Ok(list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(cursor.token_stream()) {
            list.iter().for_each(|expression| self.visit_expr(expression));
        } else {
            while let Some((_, next)) = cursor.token_tree() {
                if let Some((inside, ..)) = cursor.any_group() {
                    self.visit_tokens(inside);
                }
                cursor = next;
            }
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_signature(&mut self, signature: &Signature) {
        self.function = signature.ident.to_string();
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.visit_tokens(TokenBuffer::new2(call.tokens.clone()).begin());
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        if call.method == "filter"
            && let Some(Expr::Closure(closure)) = call.args.first()
            && matches!(closure.inputs.first().map(without_type), Some(Pat::Wild(_)))
        {
            self.report("a filter that ignores its value");
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_assign(&mut self, assignment: &ExprAssign) {
        if matches!(*assignment.left, Expr::Tuple(_)) {
            self.report("a tuple assignment");
        }
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_local(&mut self, local: &Local) {
        // With an `else` it matches several values at once, which separate statements would not do.
        if let Some(value) = &local.init
            && value.diverge.is_none()
            && matches!(without_type(&local.pat), Pat::Tuple(_))
            && matches!(*value.expr, Expr::Tuple(_))
        {
            self.report("a `let` of a tuple literal");
        }
        visit::visit_local(self, local);
    }
}

fn without_type(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::Type(typed) => &typed.pat,
        untyped => untyped,
    }
}
