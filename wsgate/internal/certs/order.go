package certs

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/crypto/acme"
)

const (
	requestWait = 20 * time.Second
	orderWait   = 3 * time.Minute
	// maxNonceRetries is for one request. An authority may forget a nonce at any time.
	maxNonceRetries = 10
)

// The challenges, by which an authority sees that the domain is ours.
const onPort443, onPort80 = "tls-alpn-01", "http-01"

// order returns a new key and its certificates.
func (a *Automatic) order(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, orderWait)
	defer cancel()
	client, err := a.signIn(ctx)
	if err != nil {
		return nil, err
	}
	order, err := a.prove(ctx, client, onPort443)
	if first, failed := errors.AsType[*acme.AuthorizationError](err); failed && a.Port80 {
		order, err = a.prove(ctx, client, onPort80)
		if err == nil {
			a.Log.Warn("the authority reached this server on port 80 but not on 443: unless a proxy has that port, "+
				"open it in the firewall, or players cannot connect", "error", first)
		}
	}
	if err != nil {
		return nil, err
	}

	key, file, err := newKey()
	if err != nil {
		return nil, err
	}
	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{DNSNames: []string{a.Domain}}, key)
	if err != nil {
		return nil, err
	}
	chain, _, err := client.CreateCertFromOrder(ctx, order, request, true)
	for _, der := range chain {
		file = append(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	return file, err
}

func (a *Automatic) signIn(ctx context.Context) (*acme.Client, error) {
	key, err := a.folder.accountKey()
	if err != nil {
		return nil, err
	}
	client := &acme.Client{
		Key: key, DirectoryURL: a.Directory, UserAgent: "sallyport", RetryBackoff: retryNonces,
		HTTPClient: &http.Client{
			Timeout: requestWait, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		},
	}
	account := &acme.Account{}
	if a.Email != "" {
		account.Contact = []string{"mailto:" + a.Email}
	}
	_, err = client.Register(ctx, account, acme.AcceptTOS)
	if errors.Is(err, acme.ErrAccountAlreadyExists) {
		err = nil
		if a.Email != "" { // it may be new
			_, err = client.UpdateReg(ctx, account)
		}
	}
	return client, err
}

// retryNonces leaves every other failure to the history. Of the failures that the client would retry, only a stale
// nonce has this status.
func retryNonces(tries int, _ *http.Request, response *http.Response) time.Duration {
	if response.StatusCode == http.StatusBadRequest && tries <= maxNonceRetries {
		return time.Millisecond
	}
	return 0
}

// prove returns an order that the authority is ready to fill. An order cannot be used after a failed challenge.
func (a *Automatic) prove(ctx context.Context, client *acme.Client, kind string) (*acme.Order, error) {
	order, err := client.AuthorizeOrder(ctx, acme.DomainIDs(a.Domain))
	if err != nil {
		return nil, err
	}
	for _, url := range order.AuthzURLs {
		authorization, err := client.GetAuthorization(ctx, url)
		if err == nil && authorization.Status != acme.StatusValid { // a recent proof is remembered
			err = a.meet(ctx, client, authorization, kind)
		}
		if err != nil {
			return nil, err
		}
	}
	return client.WaitOrder(ctx, order.URI)
}

func (a *Automatic) meet(
	ctx context.Context, client *acme.Client, authorization *acme.Authorization, kind string,
) error {
	i := slices.IndexFunc(authorization.Challenges, func(c *acme.Challenge) bool { return c.Type == kind })
	if i < 0 {
		return &acme.AuthorizationError{Identifier: a.Domain, Errors: []error{fmt.Errorf("%s is not offered", kind)}}
	}
	challenge := authorization.Challenges[i]
	certificate, certificateErr := client.TLSALPN01ChallengeCert(challenge.Token, a.Domain)
	body, bodyErr := client.HTTP01ChallengeResponse(challenge.Token)
	if err := cmp.Or(certificateErr, bodyErr); err != nil {
		return err
	}
	a.proof.Store(&proof{certificate, client.HTTP01ChallengePath(challenge.Token), body})
	defer a.proof.Store(nil)
	if _, err := client.Accept(ctx, challenge); err != nil {
		return err
	}
	_, err := client.WaitAuthorization(ctx, authorization.URI)
	return err
}
