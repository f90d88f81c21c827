package parallel

import (
	"fmt"
	"slices"
	"testing"
)

func TestLargestGoFirst(t *testing.T) {
	var order []int
	err := Each(1, []int{1, 5, 1, 9, 5}, func(_, item int) error {
		order = append(order, item)
		return nil
	})
	if want := []int{3, 1, 4, 0, 2}; err != nil || !slices.Equal(order, want) {
		t.Errorf("the order is %v with error %v, want %v", order, err, want)
	}
}

func TestErrorIsThatOfTheFirstItem(t *testing.T) {
	for workers := 1; workers <= 4; workers++ {
		err := Each(workers, []int{1, 2, 3, 4, 5, 6}, func(_, item int) error {
			if item < 2 {
				return nil
			}
			return fmt.Errorf("item %d", item)
		})
		if err == nil || err.Error() != "item 2" {
			t.Errorf("%d workers give %v, want the error of item 2", workers, err)
		}
	}
}
