defin void @f()
