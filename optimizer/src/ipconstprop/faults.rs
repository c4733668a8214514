//! The planted faults of ipconstprop.

faults! {
    IpConstProp;
    VISIBLE "ipconstprop-visible-function" "takes the module's calls of a visible function for all of its calls";
    ADDRESS_TAKEN "ipconstprop-address-taken" "forgets the indirect calls of a function whose address is taken";
    WEAK "ipconstprop-weak-result" "trusts the result of a definition that the linker may replace";
    BYVAL "ipconstprop-byval" "takes a byval copy for its original";
    RECURSION "ipconstprop-recursion-any-argument" "takes any parameter in a recursive call for the one passed down";
    UNDEF_RESULT "ipconstprop-undef-result" "replaces an undef result by an argument, which may be poison";
    MUSTTAIL "ipconstprop-musttail-result" "replaces the result of a musttail call";
    MEMORY_EFFECTS "ipconstprop-memory-effects-kept" "keeps memory(argmem: ...) when a pointer parameter becomes a global";
    FIRST_RETURN "ipconstprop-first-return" "looks at only the first ret of a function";
}
