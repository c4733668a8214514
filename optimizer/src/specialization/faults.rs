//! The planted faults of function specialization.

faults! {
    FunctionSpecialization;
    BYVAL_BOUND "function-specialization-byval-bound"
        "uses a global in place of the copy that a byval parameter points to";
    CLONE_KEEPS_ARGMEM "function-specialization-clone-keeps-argmem"
        "keeps memory(argmem) on a clone whose pointer argument became a global";
    CLONE_LOSES_CONVENTION "function-specialization-clone-loses-convention"
        "gives a clone the default calling convention";
    FIRST_ARGUMENT_MATCHED "function-specialization-first-argument-matched"
        "sends a call to a clone that matches only in its first constant";
    NODUPLICATE_SKIPPED "function-specialization-noduplicate-skipped"
        "does not see the stores of a noduplicate function";
    RECURSION_STAYS_IN_CLONE "function-specialization-recursion-stays-in-clone"
        "sends every recursive call of a clone to the clone, whatever its arguments";
    STACK_VALUE_ALIASED "function-specialization-stack-value-aliased"
        "makes a stack slot a constant although another argument can write it";
    WEAK_FUNCTION_CLONED "function-specialization-weak-function-cloned"
        "clones a definition that the linker may replace";
}
