//go:build !linux

package main

import "time"

func setTimerSlack(time.Duration) {}
