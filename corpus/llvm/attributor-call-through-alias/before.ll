; RUN: opt -S -passes=attributor
; RELEASES: 22
; KIND: crash
; CAUSE: The pass crashes on a load through the result of a function that is called by an alias.
; FOUND: fuzz against the pass

@alias = internal alias ptr (), ptr @get

define internal ptr @get() {
  %p = call ptr @unknown()
  ret ptr %p
}

define i32 @entry() {
  %p = call ptr @alias()
  %x = load i32, ptr %p
  ret i32 %x
}

declare ptr @unknown()
