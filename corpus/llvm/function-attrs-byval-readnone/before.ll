; RUN: opt -S -passes=function-attrs
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: A pointer that is only passed byval to a recursive call is marked readnone, although the call reads it to make the copy.
; FOUND: fuzz against default<O2>

define void @entry(i1 %again, ptr byval(i32) %p) {
  br i1 %again, label %recurse, label %done

recurse:
  call void @entry(i1 false, ptr byval(i32) %p)
  br label %done

done:
  ret void
}
