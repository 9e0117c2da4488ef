"""The keys of a cluster. Ray's TLS is mutual: a node both shows a certificate and asks for one."""

import secrets
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from agw_actors.domain.errors import Invalid
from agw_actors.settings.join_file import Keys

_AUTHORITY = x509.Name.from_rfc4514_string("CN=AGW cluster")
_NODE = x509.Name.from_rfc4514_string("CN=AGW node")
_LIFE = timedelta(days=7_300)
_CLOCK_SKEW = timedelta(days=1)
_SIGNS_CERTIFICATES = x509.KeyUsage(False, False, False, False, False, True, True, False, False)


def new_keys() -> Keys:
    key = ec.generate_private_key(ec.SECP256R1())
    authority = (
        _certificate(_AUTHORITY, key, key)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_SIGNS_CERTIFICATES, critical=True)
    )
    return Keys(secrets.token_hex(32), _signed(authority, key), _pem(key))


def issue(keys: Keys, address: str, folder: Path) -> dict[str, str]:
    """Writes this node's certificate, and gives the variables that make Ray use it."""
    try:
        x509.load_pem_x509_certificate(keys.authority.encode())
        signer = serialization.load_pem_private_key(keys.authority_key.encode(), None)
    except ValueError:
        raise Invalid("The join file's keys are damaged. Copy it again.") from None
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    key = ec.generate_private_key(ec.SECP256R1())
    names = [
        x509.DNSName("localhost"),
        *(x509.IPAddress(ip_address(each)) for each in (address, "127.0.0.1")),
    ]
    own = _certificate(_NODE, key, signer).add_extension(x509.SubjectAlternativeName(names), critical=False)
    variables = {"RAY_USE_TLS": "1"}
    for variable, name, text in (
        ("RAY_TLS_CA_CERT", "authority.crt", keys.authority),
        ("RAY_TLS_SERVER_CERT", "node.crt", _signed(own, signer)),
        ("RAY_TLS_SERVER_KEY", "node.key", _pem(key)),
    ):
        (path := folder / name).touch(0o600)
        path.write_text(text)
        variables[variable] = str(path)
    return variables


def _certificate(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, signer: ec.EllipticCurvePrivateKey
) -> x509.CertificateBuilder:
    now, public = datetime.now(UTC), key.public_key()
    return (
        x509.CertificateBuilder(_AUTHORITY, subject, public, x509.random_serial_number())
        .not_valid_before(now - _CLOCK_SKEW)
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
        )
    )


def _signed(certificate: x509.CertificateBuilder, signer: ec.EllipticCurvePrivateKey) -> str:
    return certificate.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()


def _pem(key: ec.EllipticCurvePrivateKey) -> str:
    encoding, layout = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(encoding, layout, serialization.NoEncryption()).decode()
