; RUN: opt -S -passes=ipsccp
; RELEASES: 22
; KIND: memory
; CAUSE: A value that reaches a parameter only on the second recursive call is missed, so the parameter is taken for what the first calls pass.
; FOUND: fuzz against default<O2>

@out = global i8 0

define internal void @shift(i32 %n, i8 %a, i8 %b) {
  %m = add i32 %n, -1
  %again = icmp ult i32 %m, 3
  br i1 %again, label %recurse, label %done

recurse:
  call void @shift(i32 %m, i8 %b, i8 0)
  ret void

done:
  store i8 %a, ptr @out
  ret void
}

define void @entry(i32 %n) {
  call void @shift(i32 %n, i8 1, i8 1)
  ret void
}
