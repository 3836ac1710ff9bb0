package main

import (
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/spf13/cobra"

	"github.com/landfall-rtp/landfall/cmd/landfall/internal/config"
)

// These tests hold the files in deploy/systemd and deploy/docker to the real
// commands, flags, config keys and variables. They start nothing.

const composeDir = "../../deploy/docker"

func readDeployFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../deploy", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// directive returns what follows prefix on the first line that has it.
func directive(t *testing.T, text, prefix string) string {
	t.Helper()
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return strings.TrimSpace(rest)
		}
	}
	t.Fatalf("no line begins with %q", prefix)
	return ""
}

// parseCommandLine goes as far as landfall does before it runs a command.
func parseCommandLine(t *testing.T, args []string) *cobra.Command {
	t.Helper()
	cmd, rest, err := newRoot().Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err != nil {
		t.Fatalf("landfall %v: %v", args, err)
	}
	return cmd
}

func TestSystemdUnit(t *testing.T) {
	unit := readDeployFile(t, "systemd/landfall.service")
	serve := parseCommandLine(t, strings.Fields(directive(t, unit, "ExecStart=/usr/local/bin/landfall ")))
	check := parseCommandLine(t, strings.Fields(directive(t, unit, "ExecReload=/usr/local/bin/landfall ")))
	if served, checked := serve.Flag("config").Value.String(), check.Flag("config").Value.String(); served != checked {
		t.Errorf("it serves %s, but a reload checks %s", served, checked)
	}
	if data, writable := serve.Flag("data").Value.String(), "/var/lib/"+directive(t, unit, "StateDirectory="); data != writable {
		t.Errorf("its data folder is %s, but it can write only to %s", data, writable)
	}
	if _, err := config.Load("../../deploy/systemd/landfall.yml"); err != nil {
		t.Error(err)
	}
}

func TestDockerfile(t *testing.T) {
	dockerfile := readDeployFile(t, "docker/Dockerfile")
	var args []string
	if err := yaml.Unmarshal([]byte(directive(t, dockerfile, "CMD ")), &args); err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(parseCommandLine(t, args).Flag("listen").Value.String())
	if exposed := strings.Fields(directive(t, dockerfile, "EXPOSE ")); !slices.Contains(exposed, port) {
		t.Errorf("it listens on port %q, and exposes %v", port, exposed)
	}
	builder, _, _ := strings.Cut(directive(t, dockerfile, "FROM golang:"), " ")
	if needed := directive(t, readDeployFile(t, "../go.mod"), "go "); !strings.HasPrefix(needed+".", builder+".") {
		t.Errorf("it builds with Go %s, and go.mod needs %s", builder, needed)
	}
}

type composeService struct {
	Image                   string
	Command, Volumes, Ports []string
	Environment             map[string]string
}

// composeServices gives each variable its default, or else a value made of its name.
func composeServices(t *testing.T) map[string]composeService {
	variable := regexp.MustCompile(`\$\{(\w+):(\?|-([^}]+))\}`)
	text := variable.ReplaceAllStringFunc(readDeployFile(t, "docker/compose.yml"), func(use string) string {
		parts := variable.FindStringSubmatch(use)
		if parts[2] == "?" {
			return "value_of_" + parts[1]
		}
		return parts[3]
	})
	if strings.Contains(text, "$") {
		t.Fatal(`a variable could be empty: give each ":?" or a default`)
	}
	var compose struct{ Services map[string]composeService }
	if err := yaml.Unmarshal([]byte(text), &compose); err != nil {
		t.Fatal(err)
	}
	return compose.Services
}

// enter sets the container's environment, and finds the source of one of its files.
func (s composeService) enter(t *testing.T, file string) string {
	t.Helper()
	for name, value := range s.Environment {
		t.Setenv(name, value)
	}
	for _, volume := range s.Volumes {
		if source, ok := strings.CutSuffix(volume, ":"+path.Dir(file)+":ro"); ok {
			return filepath.Join(composeDir, source, path.Base(file))
		}
	}
	t.Fatalf("no read-only volume holds %s", file)
	return ""
}

func TestComposeFile(t *testing.T) {
	services, cluster := composeServices(t), map[string]*server.Options{}
	for name, s := range services {
		for _, port := range s.Ports {
			if !strings.HasPrefix(port, "127.0.0.1:") {
				t.Errorf("%s publishes %s beyond loopback", name, port)
			}
		}
		if !strings.HasPrefix(s.Image, "nats:") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			options, err := server.ProcessConfigFile(s.enter(t, s.Command[len(s.Command)-1]))
			if err != nil {
				t.Fatal(err)
			}
			cluster[options.ServerName] = options
		})
	}
	if len(cluster) != 3 || len(services) <= 3 {
		t.Fatalf("%d of %d services are NATS servers with names of their own; want three, and workers", len(cluster), len(services))
	}
	for name, options := range cluster {
		routes := map[string]bool{}
		for _, route := range options.Routes {
			routes[route.String()] = true
		}
		for peer, o := range cluster {
			if route := fmt.Sprintf("nats://%s:%s@%s:%d", o.Cluster.Username, o.Cluster.Password, peer, o.Cluster.Port); !routes[route] {
				t.Errorf("%s lacks the route %s", name, route)
			}
		}
	}
	for name, s := range services {
		if cluster[name] == nil {
			t.Run(name, func(t *testing.T) { s.testWorker(t, cluster) })
		}
	}
}

func (s composeService) testWorker(t *testing.T, cluster map[string]*server.Options) {
	source := s.enter(t, parseCommandLine(t, s.Command).Flag("config").Value.String())
	file, err := config.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	if file.NATS.Replicas != len(cluster) {
		t.Errorf("nats.replicas is %d", file.NATS.Replicas)
	}
	for name, o := range cluster {
		if url := fmt.Sprintf("nats://%s:%d", name, o.Port); !strings.Contains(file.NATS.URL, url) {
			t.Errorf("nats.url lacks %s", url)
		}
		if !slices.ContainsFunc(o.Users, func(u *server.User) bool {
			return u.Username == file.NATS.User && u.Password == file.NATS.Password
		}) {
			t.Errorf("%s would refuse its login", name)
		}
	}
	if _, port, _ := net.SplitHostPort(file.Console.Listen); !strings.HasSuffix(s.Ports[0], ":"+port) {
		t.Errorf("its console is on port %s, and it publishes %v", port, s.Ports)
	}
	for _, volume := range s.Volumes {
		if !strings.HasSuffix(volume, ":ro") {
			t.Errorf("it can write to %s", volume)
		}
	}
	for name, value := range s.Environment {
		t.Setenv(name, value+"2")
		if other, err := config.Load(source); err != nil || reflect.DeepEqual(other, file) {
			t.Errorf("%s is not a variable that landfall reads (%v)", name, err)
		}
		t.Setenv(name, value)
	}
}
