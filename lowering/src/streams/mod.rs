//! Finds the pipelines of the input, and the kernels that each may launch.
//!
//! The run time puts a pipeline's kernel together from stages and the program's functions, and the kernel is compiled
//! for that [`Form`]. So a form has to be foreseen here. From each terminal operation, [`origins`] looks back for the
//! calls that have built its stream, and [`operations`] knows the kernels of each. Where there is a choice or a loop, the
//! form has one too. The run time checks that a kernel object fits, and else compiles its form at launch, so nothing
//! here can make a result wrong.

mod chains;
mod forms;
mod operations;
mod origins;

pub use forms::{Form, Part};

use crate::discovery::{self, api_type};
use crate::{Program, flow::OrderedMap};
use chains::Chains;
use frontend_jvm::Source;
use kernel_image::{Operation, Role};
use origins::Origins;
use ssa::{MethodRef, TypeName};

/// That of the kernels and the stages.
pub const PACKAGE: &str = "dev/sassafras/internal/fused";

/// Our layers on other frameworks have pipelines that run the program's functions.
const LAYERS: &str = "dev/sassafras/spark/";

/// Who may launch a kernel.
#[derive(Default)]
pub struct Users {
    /// The classes of the terminal operations.
    pub holders: Vec<TypeName>,
    /// False if each of those may never get any but the JDK's own streams.
    pub is_certain: bool,
}

/// Those that fit fewer objects come first.
pub fn find_kernels(program: &Program, is_wanted: &dyn Fn(TypeName) -> bool) -> Vec<(Operation, Form, Users)> {
    let hierarchy = &program.bodies.hierarchy;
    let refers_to = |class: TypeName, is_sought: fn(MethodRef) -> bool| {
        hierarchy.path.member_references(class).is_ok_and(|(methods, _)| methods.into_iter().any(is_sought))
    };
    let is_searched =
        |class: &TypeName| hierarchy.source(*class) == Some(Source::Input) || class.as_str().starts_with(LAYERS);
    let users_of = |ty: TypeName| program.arrivals.mentioners_of(ty).iter().copied().filter(is_searched);
    if !users_of(api_type("Device")).any(|class| refers_to(class, chains::is_of_device)) {
        return Vec::new();
    }
    let mut classes: Vec<_> = origins::traced_types().chain([api_type("Device")]).flat_map(users_of).collect();
    classes.sort();
    classes.dedup();

    let mut chains = Chains::new(Origins::new(program, &classes));
    let mut kernels = OrderedMap::<_, Users>::default();
    for holder in classes.into_iter().filter(|&class| is_wanted(class)) {
        let forms = operations::kernels_of(&mut chains, holder);
        let is_used = |(form, _): &(Form, bool)| form.classes().into_iter().any(|class| program.is_input(class));
        if !program.is_input(holder) && !forms.iter().any(is_used) {
            continue;
        }
        for (form, is_guess) in forms {
            let launchers: Vec<_> = discovery::launchers_for(hierarchy, form.parts[0].class).collect();
            let is_needed = |takes_items| launchers.len() == 1 || form.may_begin_with_items(takes_items);
            for launcher in launchers.iter().filter(|launcher| is_needed(takes_items(launcher))) {
                let users = kernels.entry((launcher.operation, form.clone())).or_default();
                users.holders.extend((!users.holders.contains(&holder)).then_some(holder));
                users.is_certain |= !is_guess;
            }
        }
    }
    let mut kernels: Vec<_> = kernels.into_iter().map(|((operation, form), users)| (operation, form, users)).collect();
    kernels.sort_by_cached_key(|(_, form, _)| (form.open_fields(hierarchy), form.choices()));
    kernels
}

fn takes_items(launcher: &discovery::Launcher) -> bool {
    // Both launchers of `collect` have the role.
    launcher.roles.contains(&Role::Items) && launcher.operation != Operation::CollectRange
}

/// From a name within [`PACKAGE`], such as `Sources$Item`.
pub fn fused(name: &str) -> TypeName {
    TypeName::new(&format!("{PACKAGE}/{name}"))
}
