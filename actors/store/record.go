package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A record is framed like this in every version, so that a reader can tell a
// newer record from a damaged one:
//
//	4 bytes   CRC-32C of the key and of all that follows, big-endian
//	1 byte    format version
//	the rest  payload
const (
	formatVersion = 1
	checksumSize  = 4
)

var (
	errDamaged = errors.New("its checksum does not match")
	errNewer   = errors.New("a newer Landfall wrote it")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(key string, body []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(key), castagnoli), castagnoli, body)
}

func seal(key string, version byte, payload []byte) []byte {
	record := make([]byte, checksumSize, checksumSize+1+len(payload))
	record = append(append(record, version), payload...)
	binary.BigEndian.PutUint32(record, checksum(key, record[checksumSize:]))
	return record
}

func unseal(key string, record []byte) (payload []byte, err error) {
	if len(record) <= checksumSize || binary.BigEndian.Uint32(record) != checksum(key, record[checksumSize:]) {
		return nil, errDamaged
	}
	if version := record[checksumSize]; version != formatVersion {
		return nil, fmt.Errorf("%w (format %d; this one reads %d)", errNewer, version, formatVersion)
	}
	return record[checksumSize+1:], nil
}
