@driver.bytes5 = private constant [17 x i8] c"@f returns %llu\0A\00"
@driver.calls1 = internal global i32 0

declare ptr @__errno_location()

define internal void @driver.observe() {
  ret void
}

declare i32 @f(i32)

define i32 @main() {
  %v3 = call ptr @__errno_location()
  store i32 0, ptr %v3, align 4
  %v4 = call i32 @f(i32 0)
  %v5 = bitcast i32 %v4 to i32
  %v6 = zext i32 %v5 to i64
  %v7 = call ptr @__errno_location()
  %v8 = load i32, ptr %v7, align 4
  %v9 = call i32 (ptr, ...) @printf(ptr @driver.bytes5, i64 %v6)
  store i32 %v8, ptr %v7, align 4
  call void @driver.observe()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define i32 @u() {
  call void @driver.observe()
  %v1 = load i32, ptr @driver.calls1, align 4
  %v2 = add i32 %v1, 1
  store i32 %v2, ptr @driver.calls1, align 4
  switch i32 %v1, label %other [
    i32 0, label %call0
    i32 1, label %call1
  ]

call0:
  ret i32 0

call1:
  ret i32 89507551

other:
  ret i32 0
}
