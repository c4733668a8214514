; RUN: -passes=ipconstprop
; A returned `byval` parameter is not the caller's pointer, a bundle may read a result unseen, and a
; naked function takes its arguments and gives its result in assembly.
@cell = global i8 0

define internal ptr @copy(ptr byval(i8) %p) {
  ret ptr %p
}

define internal i8 @one() {
  ret i8 1
}

define internal i8 @naked(i8 %k) naked {
  unreachable
}

define i8 @entry(i1 noundef %c) {
  br i1 %c, label %naked, label %plain
naked:
  %n = call i8 @naked(i8 1)
  ret i8 %n
plain:
  %p = call ptr @copy(ptr byval(i8) @cell)
  %same = icmp eq ptr %p, @cell
  %bundled = call i8 @one() [ "tag"() ]
  %r = select i1 %same, i8 0, i8 %bundled
  ret i8 %r
}

; EXPECT:
; refused: ipconstprop: @naked: its parameters: the function is naked
; refused: ipconstprop: @naked: its result: the function is naked
; refused: ipconstprop: @entry: the result of a call that is musttail or has bundles
; refused: ipconstprop: @copy: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @copy: its result: it is not always one constant or one parameter
; no change
