package sim

import "encoding/binary"

func appendInts(state []byte, values ...int64) []byte {
	for _, v := range values {
		state = binary.AppendVarint(state, v)
	}
	return state
}
