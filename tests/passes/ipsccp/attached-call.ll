; RUN: -passes=ipsccp<no-func-spec>
; The Objective-C runtime reads the result, so the function must go on returning it.
@object = global i8 0

declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)

define internal ptr @get() {
  ret ptr @object
}

define ptr @entry() {
  %r = call ptr @get() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %r
}

; EXPECT:
; refused: ipsccp: @get: constant result still returned: a musttail or attached call uses it
; no change
