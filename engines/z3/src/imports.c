/* An import library for Z3: each function calls its namesake in the library that the worker has opened.
 * So a program links and starts without Z3. The linker names any function that is missing from the list. */

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

void *refines_z3_library;

/* Each of these takes at most six integers or pointers and returns at most one. They all travel in registers,
 * so one signature serves. */
typedef uintptr_t word;
typedef word function(word, word, word, word, word, word);

#define IMPORT(name)                                                                            \
    __attribute__((visibility("hidden"))) word name(word a, word b, word c, word d, word e, word f) { \
        static function *found;                                                                 \
        if (!found && !(found = (function *)dlsym(refines_z3_library, #name))) abort();         \
        return found(a, b, c, d, e, f);                                                         \
    }

IMPORT(Z3_ast_to_string)
IMPORT(Z3_dec_ref)
IMPORT(Z3_del_config)
IMPORT(Z3_del_context)
IMPORT(Z3_get_ast_id)
IMPORT(Z3_get_error_code)
IMPORT(Z3_get_full_version)
IMPORT(Z3_global_param_set)
IMPORT(Z3_inc_ref)
IMPORT(Z3_mk_bv_sort)
IMPORT(Z3_mk_config)
IMPORT(Z3_mk_const)
IMPORT(Z3_mk_context_rc)
IMPORT(Z3_mk_int_symbol)
IMPORT(Z3_mk_solver_for_logic)
IMPORT(Z3_mk_string_symbol)
IMPORT(Z3_model_dec_ref)
IMPORT(Z3_model_eval)
IMPORT(Z3_model_inc_ref)
IMPORT(Z3_set_error_handler)
IMPORT(Z3_solver_check)
IMPORT(Z3_solver_dec_ref)
IMPORT(Z3_solver_from_string)
IMPORT(Z3_solver_get_model)
IMPORT(Z3_solver_get_reason_unknown)
IMPORT(Z3_solver_inc_ref)
IMPORT(Z3_sort_to_ast)
