"""Numba's compiler, without the work that most kernels never use.

Numba optimises every function, makes its machine code and wraps it for Python, and then does all that again
inside each caller. Here a function is only translated to LLVM's language. The rest is done once, for a kernel
that Python calls, together with all that it calls.
"""

import contextlib
import copy
import gc
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, ir, targetconfig, typed_passes, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.environment import Environment
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys

_ENVIRONMENT, _WRAPPED = "_ZN08NumbaEnv", "wrapped"
_TRANSLATED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_OWNERS = types.List, types.Set, types.ListType, types.DictType, types.UnicodeType
_type_call = types.Function.get_call_type
_typed_calls: dict[object, Any] = {}


class Kernel(CPUDispatcher):
    """A function as Python calls it. Other kernels see its ``callee`` instead."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self.callee = _Callee(function, targetoptions=options | _TRANSLATED, pipeline_class=_Pipeline)
        self._compiler._compile_core = self._finish

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_

    def compile(self, signature: Any) -> Any:
        collecting = gc.isenabled()
        gc.disable()  # searching the compiler's many objects for cycles would take a tenth of the time
        try:
            return super().compile(signature)
        finally:
            if collecting:
                gc.enable()

    def _finish(self, arguments: tuple[Any, ...], _: Any) -> Any:
        self.callee.compile(arguments)
        translated, context = self.callee.overloads[arguments], self.targetctx.subtarget(enable_nrt=True)
        # The wrapper keeps constants in its environment, which the callee's entry on disk would lack.
        about = copy.copy(translated.fndesc)
        about.env_name += _WRAPPED
        environment = Environment.from_fndesc(about)
        library = _Finished(context.codegen(), self.__qualname__)
        library.enable_object_caching()
        library.add_linking_library(translated.library)
        library.add_linking_library(rtsys.library)
        with context.push_code_library(library):
            context.create_cpython_wrapper(library, about, environment, None, release_gil=True)
        entry = context.get_executable(library, about, environment)
        finished = translated._replace(
            library=library, fndesc=about, environment=environment, entry_point=entry, metadata={}
        )
        for each in finished._find_referenced_environments():
            context.codegen().set_env(each.env_name, each)
        return finished


class _Callee(CPUDispatcher):
    def compile(self, signature: Any) -> Any:
        with global_compiler_lock, _translating():
            return super().compile(signature)

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """Numba would translate the function again for each constant that is passed to it."""
        parameters, folded = super().fold_argument_types(arguments, keywords)
        return parameters, tuple(map(types.unliteral, folded))

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(self.fold_argument_types(arguments, keywords)[1], {})


class _Translated(codegen.JITCodeLibrary):
    """A function and its callees in LLVM's language, tidied just enough to be quick to store and link."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_refprune_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def serialize_using_object_code(self) -> Any:
        return self.serialize_using_bitcode()


class _Finished(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for each in self._final_module.global_variables:
            if each.name.startswith(_ENVIRONMENT) and not each.name.endswith(_WRAPPED):
                each.linkage = "linkonce_odr"  # dropped if unused: loading one imports its module
        super()._optimize_final_module()


@contextlib.contextmanager
def _translating() -> Iterator[None]:
    """Have Numba stop at translating, its own helpers too, while this thread holds its compiler lock."""
    generator = cpu_target.target_context.codegen()
    if generator._library_class is _Translated:
        yield
        return
    cpu_target.target_context.refresh()  # Numba's runtime needs real machine code
    generator._library_class, generator.set_env = _Translated, lambda name, environment: None
    types.Function.get_call_type = _type_call_once
    try:
        yield
    finally:
        del generator._library_class, generator.set_env, types.Function.get_call_type


def _type_call_once(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """Numba tries dozens of candidates, several times over, wherever it meets ``a[i]`` or ``a + b``."""
    flags = targetconfig.ConfigStack.top_or_none()
    key = function, *arguments, *dict(keywords).items(), flags and (flags.nrt, bool(flags.fastmath))
    if key not in _typed_calls:
        signature = _type_call(function, context, arguments, keywords)
        _typed_calls[key] = signature, function.get_impl_key(signature)
    signature, implementation = _typed_calls[key]
    function._impl_keys[signature.args] = implementation
    return signature


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_BorrowArrays, typed_passes.NoPythonSupportedFeatureValidation)
        passes.passes = [each for each in passes.passes if each[0] is not typed_passes.AnnotateTypes]
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=False, analysis_only=True)
class _BorrowArrays(FunctionPass):
    """Count no references in a function that only looks into its arguments, which its caller keeps alive."""

    _name = "tellwise_borrow_arrays"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        def counted(value: Any) -> bool:
            kind = state.typemap[value.name] if isinstance(value, ir.Var) else value
            return kind is not None and state.targetctx.data_model_manager[kind].contains_nrt_meminfo()

        def borrows(step: Any) -> bool:
            if isinstance(step, ir.SetItem | ir.StaticSetItem | ir.SetAttr):  # these may make a copy first
                return not any(counted(each) for each in step.list_vars() if each is not step.target)
            if not (isinstance(step, ir.Assign) and isinstance(step.value, ir.Expr) and counted(step.target)):
                return True
            made, parts = step.value, step.value.list_vars()
            if made.op == "call":
                return isinstance(state.typemap[step.target.name], types.EnumerateType | types.ZipType)
            if made.op == "getattr":
                return isinstance(state.typemap[made.value.name], types.Record | types.BaseTuple)
            if made.op in ("getitem", "static_getitem"):
                return not any(counted(each) for each in parts if each is not made.value)
            return made.op in ("getiter", "iternext", "pair_first", "exhaust_iter", "build_tuple")

        steps = (step for block in state.func_ir.blocks.values() for step in block.body)
        plain = not any(isinstance(kind, _OWNERS) for kind in state.typemap.values())
        if plain and not counted(state.return_type) and all(map(borrows, steps)):
            state.targetctx = state.targetctx.subtarget(enable_nrt=False)
        return False
